export { FORMATS, type Format, formatOf } from "../format.js";
export type { ChunkOptions, ColumnType, ReadOptions, ReadResult, RejectedLine, WriteOptions } from "../options.js";
export { createTableWriter, type Sink, type TableWriter, toArrow } from "../write.js";
export { type OpenOutput, type Output, type OutputsOptions, type Target, withOutputs, writeTable } from "./outputs.js";
export { type FileSource, readChunks, readTable } from "./read.js";
