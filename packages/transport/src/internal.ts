// The door into the walk for the Fair packages, which pin each other's exact version. Not for other programs.

export { followInputs } from "./rules/follow-inputs.js";
export { outlineModelFile } from "./table/outline-file.js";
export { FEWEST_DRAWS } from "./walk/draws.js";
export { type SequentialOptions, sequentialRules } from "./walk/problem.js";
export { readStates } from "./walk/records/blanks.js";
export { inTestData } from "./walk/records/infer-layout.js";
export { blanksOf, groupLabels, type Layout, stateName, strengthRule } from "./walk/records/layout.js";
export { type EvenDraw, idText } from "./walk/records/people.js";
export { readRecords } from "./walk/records/read.js";
export { movingRows, rowsByGroup, tallyGroups } from "./walk/records/records.js";
export type { Samples } from "./walk/refit.js";
export { checkLoadOptions, loadWalkModel } from "./walk/saved/model-file.js";
export type { Fit, WholeFit } from "./walk/seam/fit.js";
export type { People, Twins } from "./walk/seam/people.js";
export { prepareWalk, type WalkProblem } from "./walk/seam/prepare.js";
export { detailedRules, layoutOf } from "./walk/twin-model.js";
export { publicRange, roundWithin } from "./walk/values/public-values.js";
