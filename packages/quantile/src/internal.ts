// Shared by the Fair packages, which pin each other's exact version. Not for other programs.

export { answerNow, awaitAnswers, hasQuantiles, isTrusted, type View } from "./answering/views.js";
export { countCodes, type Distinct, tallyCodes } from "./distinct.js";
export { copyFeatures, takeColumn, takeData, takeFeatures, toFeatures } from "./features.js";
export { balancingFactors } from "./forest/balance.js";
export { type Lottery, lotteriesIn } from "./forest/nominal/lottery.js";
export { checkLearner, isLearner } from "./learner-input.js";
export { fitGower, type Gower, gowerDistance } from "./neighbors/gower.js";
export { cholesky, solveLower, solveUpper } from "./numeric/cholesky.js";
export { interpolate } from "./numeric/interpolate.js";
export { normalCdf, normalQuantile, normalTails } from "./numeric/normal.js";
export { type Tally, tally } from "./numeric/tally.js";
export { logistic, logit } from "./portable-math.js";
export { crossValidationRules } from "./quality/cross-validate.js";
export { findLoader, requireSavable } from "./registry/loader.js";
export { locateLearners } from "./registry/locate.js";
export { addressOf, type LearnerAddress } from "./registry/origin.js";
export { builtInFactory, builtInNames, type LearnerFactory, learnerAt } from "./registry/registry.js";
export { distinctOf, SharedColumn } from "./shared-column.js";
export { takeValues } from "./take.js";
