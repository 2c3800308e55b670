// Shared by the Fair packages, which pin each other's exact version. Not for other programs.
export { type FitProblem, type FittedWalk, fitWalk } from "./walk/fit.js";
export { addressOf, type LearnerAddress, learnerAt } from "./walk/learners.js";
export type { VariableData } from "./walk/mechanism/fit-jobs.js";
export type { CategoryRule, Mechanism, Step } from "./walk/mechanism/mechanism.js";
export { checkLoadOptions, type LoadOptions, openModelFile, walkMover } from "./walk/model-file.js";
export { positiveLevel } from "./walk/outcome.js";
export {
  planTasks,
  prepareWalk,
  type SequentialOptions,
  sequentialRules,
  type Task,
  variableData,
  type WalkProblem,
  type WalkSettings,
} from "./walk/problem.js";
export type { GroupName } from "./walk/records/groups.js";
export { groupLabels, type Layout, type MissingPolicy, schemaOf } from "./walk/records/layout.js";
export { type Moves, type OutsideRow, takeMoves } from "./walk/records/moves.js";
export { type Reading, type RejectedRow, readRecords } from "./walk/records/read.js";
export { clustersOf, movingRows, type Records, rowsWhere, takeRecords, valuesOf } from "./walk/records/records.js";
export { inTestData } from "./walk/records/training.js";
export { loadMechanism, loadWalk, type SavedWalk, saveWalk } from "./walk/saved-walk.js";
export { type TrainedWalk, trainWalk, workersFor } from "./walk/train.js";
export {
  createTwinModel,
  type DetailedTransformOptions,
  describeMoves,
  detailedRules,
  type Transformed,
  type TransformOptions,
  type TwinModel,
} from "./walk/twin-model.js";
export { runWalk, type Walk } from "./walk/walk.js";
export { drawnVariables, NOTABLE_OUTSIDE_SHARE, noIdWarnings } from "./walk/warnings.js";
