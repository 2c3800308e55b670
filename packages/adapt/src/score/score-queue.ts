// Rows wait here until there are many, and of equal rows only one is sent.
import { FairError, type RunOptions, type Table, takeRows } from "@fair/core";
import { cellNumber, cellText, looseLabel, nameRows, quote } from "@fair/core/internal";
import { isNumeric } from "@fair/metrics/internal";
import { askScorer, BATCH_ROWS, MOST_WAITING_SCORES, ROUNDING } from "../audit/ask-scorer.js";

/** Rows that end every batch, to show that the scorer is still the same. */
export interface Controls {
  readonly table: Table;
  /** What they must get, or null where anything goes. Default: what they get in the first batch. */
  readonly scores?: readonly (number | null)[];
  error(changed: number, of: number): FairError;
}

/** Some 50 MB of keys. Equal twins are mostly one person's, and so come close together. */
const MOST_REMEMBERED = 3 * BATCH_ROWS;

function scoreOf(output: unknown): number | null {
  if (!isNumeric(output)) return null;
  return cellNumber(typeof output === "number" ? output : looseLabel(cellText(output)));
}

function checkedScore(output: unknown, table: Table, row: number): number {
  const score = scoreOf(output);
  if (score !== null) return score;
  const message = `The scorer gave ${quote(output)} for a twin of the person at ${nameRows(table, [row])}, which is not a finite number. A fair score is a mean, so it needs numbers and not decisions.`;
  throw new FairError("invalid-scores", message);
}

export function areApart(first: number | null, second: number | null, size: number): boolean {
  return first === null || second === null || !(Math.abs(first - second) <= ROUNDING * size);
}

export function sizeOf(scores: Iterable<number | null>): number {
  let size = 0;
  for (const score of scores) size = Math.max(size, Math.abs(score ?? 0));
  return size;
}

export class ScoreQueue {
  /** A code for each cell, blanks among them, and the place in `scores` of each row of codes. */
  private readonly codes = new Map<unknown, number>();
  private readonly places = new Map<string, number>();
  private scores: number[] = [];
  private unsent: Table[] = [];
  private waiting: { readonly places: Int32Array; readonly onScored: (scores: Float64Array) => void }[] = [];
  private expected: Controls["scores"];
  private scored = 0;

  constructor(
    private readonly scorer: (batch: Table) => unknown,
    private readonly controls: Controls,
    private readonly run: RunOptions,
  ) {
    this.expected = controls.scores;
  }

  private keyOf({ columns }: Table, row: number): string {
    const codes = columns.map(({ cells }) => {
      const cell = cells[row] instanceof Date ? `\0${Number(cells[row])}` : cells[row];
      return this.codes.get(cell) ?? this.codes.set(cell, this.codes.size).size - 1;
    });
    return codes.join();
  }

  /** Callbacks run in order, at the latest in `flush`. */
  async add(table: Table, onScored: (scores: Float64Array) => void): Promise<void> {
    const fresh: number[] = [];
    const places = new Int32Array(table.rowCount).map((_, row) => {
      const key = this.keyOf(table, row);
      const known = this.places.get(key);
      if (known !== undefined) return known;
      fresh.push(row);
      return this.places.set(key, this.places.size).size - 1;
    });
    if (fresh.length > 0) this.unsent.push(takeRows(table, fresh));
    this.waiting.push({ places, onScored });
    const held = this.waiting.reduce((sum, { places }) => sum + places.length, 0);
    if (this.places.size - this.scores.length >= BATCH_ROWS || held > MOST_WAITING_SCORES) await this.flush();
  }

  async flush(): Promise<void> {
    const tables = this.unsent.splice(0);
    if (tables.length > 0) {
      const [outputs, again] = await this.ask(tables);
      let next = 0;
      for (const table of tables) {
        for (let row = 0; row < table.rowCount; row++) this.scores.push(checkedScore(outputs[next++], table, row));
      }
      this.compare(again);
    }
    for (const { places, onScored } of this.waiting.splice(0)) {
      onScored(Float64Array.from(places, (place) => this.scores[place]));
    }
    if (this.scores.length < MOST_REMEMBERED) return;
    this.scores = [];
    for (const map of [this.codes, this.places]) map.clear();
  }

  /** Scores rows at once, with null where the scorer gives no number. */
  async tryRows(table: Table): Promise<(number | null)[]> {
    const [outputs, again] = await this.ask([table]);
    this.compare(again);
    return outputs.map(scoreOf);
  }

  private async ask(tables: readonly Table[]): Promise<[outputs: unknown[], ofControls: unknown[]]> {
    const outputs = await askScorer(this.scorer, [...tables, this.controls.table], this.run.signal);
    const again = outputs.splice(outputs.length - this.controls.table.rowCount);
    this.scored += outputs.length;
    this.run.onProgress?.({ stage: "Scoring twins", done: this.scored, total: Infinity });
    return [outputs, again];
  }

  private compare(outputs: readonly unknown[]): void {
    const again = outputs.map(scoreOf);
    this.expected ??= again;
    const size = sizeOf(this.expected);
    const compared = this.expected.flatMap((score, row) => (score === null ? [] : areApart(score, again[row], size)));
    if (compared.includes(true)) throw this.controls.error(compared.filter(Boolean).length, compared.length);
  }
}
