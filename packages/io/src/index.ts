export { FORMATS, type Format, formatOf } from "./format.js";
export type { ChunkOptions, ColumnType, ReadOptions, ReadResult, RejectedLine, WriteOptions } from "./options.js";
export { readChunks, readTable, type Source, sheetNames } from "./source.js";
export { createTableWriter, encodeTable, type Sink, type TableWriter, toArrow } from "./write.js";
