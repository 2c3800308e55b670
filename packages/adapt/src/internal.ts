// Shared by the Fair packages, which pin each other's exact version. Not for other programs.
export { groupsIn, trainingRows } from "./model-groups.js";
export { type AnyModel, loadAnyModel } from "./stream/any-model.js";
