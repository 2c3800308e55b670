export type { NeuralModel } from "./model.js";
export { neural } from "./neural.js";
export type { NeuralOptions } from "./options.js";
