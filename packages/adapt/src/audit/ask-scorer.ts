// One call to a scorer, for an audit or a fair score.
import { FairError, type Table } from "@fair/core";
import { is, type OptionRule, plural, quote } from "@fair/core/internal";

/** Some 10 MB as CSV, and enough that starting Python is a small part of the time. */
export const BATCH_ROWS = 100_000;
/** Rows that wait for a batch take memory, however few of them are sent. */
export const MOST_WAITING_SCORES: number = 20 * BATCH_ROWS;
/** Sums in single precision come out this much apart, relative to their size, in batches of another shape. */
export const ROUNDING = 1e-5;
/** With the most twins of each person, a chance of a flip is known to within 0.016, one standard error. */
export const drawsRule: OptionRule = is.whole(1, 1000);
/** Enough to notice a scorer that disturbs one row in twenty. */
const CONTROL_ROWS = 64;

/** A few rows to score in every batch, `always` among them. */
export function controlRows(rowCount: number, always: Iterable<number> = []): number[] {
  const spread = Array.from({ length: CONTROL_ROWS }, (_, i) => Math.floor((i * rowCount) / CONTROL_ROWS));
  return [...new Set([...always, ...spread])];
}

function stack(tables: readonly Table[]): Table {
  const columns = tables[0].columns.map((column, k) => ({
    ...column,
    cells: ([] as unknown[]).concat(...tables.map(({ columns }) => columns[k].cells)),
  }));
  return { columns, rowCount: tables.reduce((sum, { rowCount }) => sum + rowCount, 0) };
}

/** Sends the tables as one, and gives an output for each row. Their columns are the same, and their cells are arrays. */
export async function askScorer(
  score: (batch: Table) => unknown,
  tables: readonly Table[],
  signal: AbortSignal | undefined,
): Promise<unknown[]> {
  const batch = stack(tables);
  const answer = (await score(batch)) as ArrayLike<unknown> | undefined;
  signal?.throwIfAborted();
  if (typeof answer === "object" && answer?.length === batch.rowCount) return Array.from(answer);
  const first = answer?.length ? ` The first is ${quote(answer[0])}.` : "";
  const message = `The scorer gave ${plural(answer?.length ?? 0, "score")} for ${plural(batch.rowCount, "row")}, and must give one for each, with no header.${first}`;
  throw new FairError("invalid-scores", message);
}
