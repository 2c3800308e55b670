// Chooses the columns of the regression: rare levels are pooled, and columns that add nothing are dropped.
import { FairError, type Warning } from "@fair/core";
import { plural, quote, quoteList } from "@fair/core/internal";
import { type Encoding, fitEncoding, sparseDesign } from "../design-matrix.js";
import type { Features } from "../learner.js";
import { cholesky } from "../numeric/cholesky.js";
import type { SparseRows } from "../sparse-rows.js";
import { gramMatrix } from "./normal-equations.js";

/** Every iteration factorises a square of this side. */
const MOST_COLUMNS = 1500;
/** Inputs with more levels than this have their rare ones pooled by default. */
const MANY_LEVELS = 30;
const DEFAULT_MIN_LEVEL_ROWS = 20;
/** A column is dropped when the earlier ones leave less than this share of its sum of squares. */
const COLLINEAR = 1e-10;

/** The encoding with each column moved to the one that `target` names: itself, an earlier one, or -1 for none. */
function remap({ names, inputs, signature }: Encoding, target: readonly number[]): Encoding {
  let next = 0;
  const places = target.map((to, column) => (to === column ? next++ : -1));
  const move = (column: number): number => places[target[column]] ?? -1;
  return {
    signature,
    names: names.filter((_, column) => places[column] >= 0),
    inputs: inputs.map((input) => ({
      ...input,
      valueColumn: move(input.valueColumn),
      missingColumn: move(input.missingColumn),
      levelColumns: input.levelColumns.map(move),
    })),
  };
}

/** A level with a column to itself and only a few rows gets every quantile drawn through those rows. */
function poolRareLevels(
  x: Features,
  encoding: Encoding,
  minLevelRows: number | undefined,
  warnings: Warning[],
): Encoding {
  const names = [...encoding.names];
  const target = names.map((_, column) => column);
  encoding.inputs.forEach(({ name, levelColumns }, j) => {
    if (levelColumns.length === 0) return;
    const counts = new Int32Array(levelColumns.length);
    for (const code of x.columns[j].values) if (code >= 0) counts[code]++;
    const seen = counts.filter((count) => count > 0).length;
    const least = minLevelRows ?? (seen > MANY_LEVELS ? DEFAULT_MIN_LEVEL_ROWS : 0);
    const rare = levelColumns.filter((column, level) => column >= 0 && counts[level] < least);
    if (rare.length < 2) return;
    for (const column of rare) target[column] = rare[0];
    names[rare[0]] = `${name} is rare`;
    const message = `${plural(rare.length, "level")} of ${quote(name)} with fewer than ${least} rows share one coefficient. Set minLevelRows to change that.`;
    warnings.push({ code: "pooled-levels", message, column: name });
  });
  return remap({ ...encoding, names }, target);
}

/** An encoding whose columns, with an intercept, are linearly independent. What was left out is added to `warnings`. */
export function chooseColumns(
  x: Features,
  weights: Float64Array,
  minLevelRows: number | undefined,
  warnings: Warning[],
): { encoding: Encoding; design: SparseRows } {
  const encoding = poolRareLevels(x, fitEncoding(x, { weights, dropReference: true }), minLevelRows, warnings);
  const { names } = encoding;
  if (names.length > MOST_COLUMNS) {
    const message = `The linear learner takes at most ${MOST_COLUMNS} columns, but these inputs and their levels make ${names.length}. Raise minLevelRows, or use the forest.`;
    throw new FairError("too-many-columns", message);
  }
  const design = sparseDesign(x, encoding);
  const independent = cholesky(gramMatrix(design, weights), names.length + 1, COLLINEAR).slice(1);
  const dropped = names.filter((_, column) => !independent[column]);
  if (dropped.length === 0) return { encoding, design };
  const message = `The linear learner dropped ${quoteList(dropped)}: constant in these rows, or determined by other columns. A dropped column has no effect on the quantiles.`;
  warnings.push({ code: "dropped-columns", message });
  const reduced = remap(
    encoding,
    independent.map((kept, column) => (kept ? column : -1)),
  );
  return { encoding: reduced, design: sparseDesign(x, reduced) };
}
