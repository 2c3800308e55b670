/** A file format. "arrow" is the Arrow IPC file format and "arrows" its stream format; reading accepts either. */
export type Format = "csv" | "tsv" | "json" | "ndjson" | "arrow" | "arrows" | "parquet";

/** Every format, for a list of choices. */
export const FORMATS: readonly Format[] = ["csv", "tsv", "json", "ndjson", "arrow", "arrows", "parquet"];

const BY_EXTENSION = new Map<string, Format>([
  ...FORMATS.map((format) => [format, format] as const),
  ["tab", "tsv"],
  ["jsonl", "ndjson"],
  ["feather", "arrow"],
  ["ipc", "arrow"],
  ["pq", "parquet"],
]);

/** The format that a file name's extension stands for, if any. A final ".gz" is passed over. */
export function formatOf(fileName: string): Format | undefined {
  return BY_EXTENSION.get(/\.(\w+?)(\.gz)?$/.exec(fileName.toLowerCase())?.[1] ?? "");
}

/** The format of data that has no name, from its first bytes. */
export function formatOfStart(start: string): Format {
  if (start.startsWith("PAR1\x15")) return "parquet";
  if (start.startsWith("ARROW1\0")) return "arrow";
  if (start.startsWith("\xff\xff\xff\xff")) return "arrows";
  const text = start.replace(/^\xef\xbb\xbf/, "");
  if (/^\s*\[\s*[{\]]/.test(text)) return "json";
  return /^\s*\{\s*"/.test(text) ? "ndjson" : "csv";
}
