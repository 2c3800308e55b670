// The hot loops of fitting and answering, in AssemblyScript. Each is called once in `src`, with its arguments in the same order.
export { findLeaves, sumLeaves } from "./answers";
export { rake } from "./chances";
export { correctScores, countRatios, gainOf, meanByLeaf, sumFactors } from "./leaves";
export { addProducts, sumByCodes } from "./moments";
export { correctRanks, countRanks, expectCells, findMargins, findSpans, scoreRows } from "./ordered";
export { sortNumbers } from "./sort";
export { growTree } from "./trees";
