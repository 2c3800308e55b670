export { type ErrorDetails, FairError, isFairError, type Warning } from "./errors.js";
export type { Saved } from "./model-file/saved.js";
export type { Progress, RunOptions } from "./progress.js";
export { createRandom, deriveSeed, keyedUniform, type Random } from "./random.js";
export type { ArrowTable } from "./table/arrow.js";
export { inferSchema } from "./table/infer.js";
export type { Column, ColumnKind, ColumnSchema, KindDeclaration, Label } from "./table/schema.js";
export { type Data, type SameShape, toRows, toTable } from "./table/shapes.js";
export { type Table, type TableColumn, takeRows } from "./table/table.js";
