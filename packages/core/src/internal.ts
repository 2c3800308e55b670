// Shared by the Fair packages, which pin each other's exact version. Not for other programs.
export { defaultThreads, Worker } from "#threads";
export {
  type Bands,
  bandLabels,
  bandName,
  bandOf,
  bandsRule,
  checkBandedColumns,
  cutsOf,
  numberInRange,
  parseCuts,
  rangesIn,
  readBanded,
  readBands,
} from "./bands.js";
export { findGroup, findLabel, type Group, type GroupName, groupRows, labelGroup } from "./groups.js";
export { isListOf } from "./is-list-of.js";
export {
  formatVersionOf,
  MOST_MODEL_BYTES,
  mayStartModelFile,
  readModelFile,
  writeModelFile,
} from "./model-file/container.js";
export { corruptModel } from "./model-file/saved.js";
export { digitsBeforePoint, powerOfTen } from "./numeric/power-of-ten.js";
export { roundestBetween } from "./numeric/roundest.js";
export { sortedQuantile, weightedQuantile } from "./numeric/sample-quantile.js";
export { countAtMost, countBelow, firstWhere } from "./numeric/search.js";
export { checkOptions, is, type OptionRule, type OptionRules, runOptionRules } from "./options.js";
export { checkpoint } from "./progress.js";
export { DEFAULT_SEED, evenKey, extendKey, textKey } from "./random.js";
export { between, type Estimate, estimate, known } from "./rules/estimate.js";
export { conjuncts, constant, type Expression, operation, sizeOf, slotsOf, substitute } from "./rules/expression.js";
export { parseFormula, parseRule, type Scope } from "./rules/parse.js";
export { ruleError } from "./rules/syntax.js";
export { RowSelection } from "./rules/where.js";
export { storedColumn } from "./table/arrow.js";
export { ARROW, exactCell, plainField, type StoredField, type StoredType } from "./table/arrow-types.js";
export { cellNumber, cellText, isMissing, looseLabel, numberLike } from "./table/cells.js";
export {
  decodeChanges,
  encodeColumn,
  invalidCellsError,
  levelCell,
  levelFinder,
  missingCellsError,
  type ReadColumn,
  readColumn,
  readWeights,
} from "./table/encode.js";
export { declaredStates, inferAmounts } from "./table/infer.js";
export { isNotation, quantityLike, quantityReader, quantityText } from "./table/notation/notation.js";
export { splitAmount } from "./table/notation/numbers.js";
export { FEWEST_PEOPLE, hideLevels, isRareLevel } from "./table/rare-levels.js";
export { type WithLevels, withValues } from "./table/schema.js";
export { inShapeOf } from "./table/shapes.js";
export { type ColumnFindings, findSpellings, schemaIn, withPlainNumbers } from "./table/spelling.js";
export { CODE_SHAPE, noValuesRule, stateFinder, withNoValues, withoutNoValues } from "./table/states.js";
export { findColumn, foldName, getColumn, nameRows, replaceCells, withoutRows } from "./table/table.js";
export { printable, textTable } from "./terminal-text.js";
export { warningLines, warningTexts } from "./warning-text.js";
export { plural, quote, quoteList, suggest } from "./wording.js";
export { type OpenedPool, WorkerPool } from "./workers/pool.js";
export { serveTasks } from "./workers/serve.js";
export type { Thread } from "./workers/thread.js";
