// Starting a scorer can cost seconds, so rows wait until there are many, and no row is sent whose score is known.
import { FairError, type Table, takeRows, type Warning } from "@fair/core";
import { cellNumber, cellText, checkpoint, isMissing, nameRows, plural, quote } from "@fair/core/internal";
import { isNumeric, namesDecision } from "@fair/metrics/internal";
import { askScorer, BATCH_ROWS, controlRows, MOST_WAITING_SCORES, ROUNDING } from "./ask-scorer.js";
import type { AuditOptions } from "./options.js";

/** Everyone, as they are or with some cells changed. `outputs` is whole once the callback for it has run. */
export interface World {
  readonly table: Table;
  readonly outputs: unknown[];
}

interface Piece {
  readonly world: World;
  readonly rows: readonly number[];
  /** Completes "the scorer gave this for", before the row's number. */
  readonly who: string;
  readonly onScored?: () => void;
}

function changedRows(table: Table, from: Table): number[] {
  const isChanged = new Uint8Array(table.rowCount);
  for (const [k, { cells }] of table.columns.entries()) {
    const before = from.columns[k].cells;
    if (cells === before) continue;
    for (let row = 0; row < cells.length; row++) if (!Object.is(cells[row], before[row])) isChanged[row] = 1;
  }
  return [...isChanged.keys()].filter((row) => isChanged[row]);
}

export class Scoring {
  readonly people: World;
  private waiting: Piece[] = [];
  private readonly controls: readonly number[];
  private readonly unsteady = new Set<number>();
  private areDecisions?: boolean;
  private scored = 0;

  /** Every batch ends in the same few people, `always` among them, whose scores must not change. */
  constructor(
    table: Table,
    always: readonly number[],
    private readonly score: (batch: Table) => unknown,
    private readonly options: Pick<AuditOptions, "favorable" | "signal" | "onProgress">,
  ) {
    this.people = { table, outputs: new Array(table.rowCount) };
    this.controls = controlRows(table.rowCount, always);
  }

  addPeople(): Promise<void> {
    return this.enqueue({ world: this.people, rows: [...this.people.outputs.keys()], who: "the person" });
  }

  /** Rows that are the same in `from`, which was added earlier, keep its scores. Callbacks run in order. */
  async add(table: Table, from: World, onScored?: (world: World) => void): Promise<World> {
    const world = { table, outputs: new Array(table.rowCount) };
    const finish = (): void => {
      for (const [row, output] of from.outputs.entries()) world.outputs[row] ??= output;
      onScored?.(world);
    };
    await this.enqueue({ world, rows: changedRows(table, from.table), who: "a twin of the person", onScored: finish });
    return world;
  }

  private async enqueue(piece: Piece): Promise<void> {
    await checkpoint(this.options.signal);
    for (let rest = piece.rows; ; ) {
      const room = BATCH_ROWS - this.waiting.reduce((sum, { rows }) => sum + rows.length, 0);
      if (rest.length <= room) {
        this.waiting.push({ ...piece, rows: rest });
        break;
      }
      this.waiting.push({ ...piece, rows: rest.slice(0, room), onScored: undefined });
      rest = rest.slice(room);
      await this.flush();
    }
    if (this.waiting.length * this.people.outputs.length > MOST_WAITING_SCORES) await this.flush();
  }

  async flush(): Promise<void> {
    const pieces = this.waiting.splice(0);
    if (pieces.some(({ rows }) => rows.length > 0)) {
      const again = { table: this.people.table, outputs: [] };
      await this.run([...pieces, { world: again, rows: this.controls, who: "the person" }]);
      for (const row of this.changed(again, this.controls)) this.unsteady.add(row);
    }
    for (const { onScored } of pieces) onScored?.();
  }

  private async run(pieces: readonly Piece[]): Promise<void> {
    const { favorable, signal, onProgress } = this.options;
    const tables = pieces.map(({ world, rows }) => takeRows(world.table, rows));
    const outputs = await askScorer(this.score, tables, signal);
    this.areDecisions ??= namesDecision(favorable, outputs);
    let next = 0;
    for (const { world, rows, who } of pieces) {
      for (const row of rows) world.outputs[row] = this.checked(outputs[next++], row, who);
    }
    this.scored += outputs.length;
    onProgress?.({ stage: "rows scored", done: this.scored, total: Infinity });
  }

  private checked(output: unknown, row: number, who: string): unknown {
    if (this.areDecisions ? !isMissing(output) && typeof output !== "object" : isNumeric(output)) return output;
    const problem = this.areDecisions
      ? "no decision."
      : 'not a finite number. If it gives decisions, name the good one in "favorable".';
    const message = `The scorer gave ${quote(output)} for ${who} at ${nameRows(this.people.table, [row])}, which is ${problem}`;
    throw new FairError("invalid-scores", message, { rows: [row] });
  }

  /** Those of the rows whose score in a world is not the person's own, beyond rounding. */
  changed({ outputs }: World, rows: readonly number[]): number[] {
    const size = rows.reduce((most, row) => Math.max(most, Math.abs(cellNumber(outputs[row])) || 0), 0);
    return rows.filter((row) => {
      // In a long table, a person's own turn may come in a later batch.
      const own = this.people.outputs[row] ?? outputs[row];
      const isNear = Math.abs(cellNumber(own) - cellNumber(outputs[row])) <= ROUNDING * size;
      return !isNear && cellText(own) !== cellText(outputs[row]);
    });
  }

  warnings(): Warning[] {
    const message = `${this.unsteady.size} of ${plural(this.controls.length, "row")} got another score when scored again. The scorer is random, reorders its rows, or depends on the rest of the batch, so these results are not to be trusted. Have it give chances in place of draws, in the order of the rows.`;
    return this.unsteady.size > 0 ? [{ code: "unsteady-scorer", message }] : [];
  }
}
