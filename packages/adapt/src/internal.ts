// Shared by the Fair packages, which pin each other's exact version. Not for other programs.
export { loadAnyModel } from "./stream/any-model.js";
