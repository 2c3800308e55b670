// The hot loops of fitting, in AssemblyScript. A `usize` is the address of an array that the caller has laid out.
export { addProducts } from "./moments";
export { sortNumbers } from "./sort";
export { growNodes } from "./trees";
