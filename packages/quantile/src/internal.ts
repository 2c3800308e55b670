// Shared by the Fair packages, which pin each other's exact version. Not for other programs.
export { takeData, takeFeatures, takeValues } from "./features.js";
export { fitGower, type Gower, gowerDistance } from "./neighbors/gower.js";
export { neuralStorage } from "./neural/storage.js";
export { crossValidationRules } from "./quality/cross-validate.js";
