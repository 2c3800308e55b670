import type { TransformedChunk } from "@fair/adapt";
import { type AnyModel, groupsIn, trainingRows } from "@fair/adapt/internal";
import { type Table, takeRows, type Warning } from "@fair/core";
import { plural, quote } from "@fair/core/internal";

export type ServedChunk = Omit<TransformedChunk<Table>, "ranks">;

/** Counts what became of the rows. `read` is `written + rejected + dropped`, unless counts split rows. */
export class Tally {
  readonly rows = { read: 0, written: 0, rejected: 0, dropped: 0, outside: 0 };
  readonly #outside = new Map<string, number>();
  readonly #warnings: Warning[] = [];
  readonly #incomplete = new Map<string, number>();
  readonly #model: AnyModel;
  readonly #keepsRejects: boolean;

  constructor(model: AnyModel, keepsRejects: boolean) {
    this.#model = model;
    this.#keepsRejects = keepsRejects;
  }

  add({ input, data, rejected, dropped, outside, warnings }: ServedChunk, malformed: number): void {
    this.#warnings.push(...warnings);
    this.rows.read += input.rowCount + malformed;
    this.rows.written += data.rowCount;
    this.rows.rejected += rejected.length + malformed;
    this.rows[this.#keepsRejects ? "rejected" : "dropped"] += dropped.length;
    this.rows.outside += outside.length;
    if (dropped.length > 0) this.#countIncomplete(takeRows(input, dropped));
    for (const name of outside.flatMap(({ columns }) => columns)) {
      this.#outside.set(name, (this.#outside.get(name) ?? 0) + 1);
    }
  }

  /** Blanks are seldom spread evenly, so leaving their rows out can fall on one group. */
  #countIncomplete(rows: Table): void {
    const known = trainingRows(this.#model);
    for (const group of groupsIn(this.#model, rows)) {
      const label = known.has(group) ? `of ${quote(group)}` : "without a group";
      this.#incomplete.set(label, (this.#incomplete.get(label) ?? 0) + 1);
    }
  }

  summary(): { rows: Tally["rows"]; outside: { variable: string; rows: number }[]; warnings: Warning[] } {
    const { rejected, dropped } = this.rows;
    const byGroup = [...this.#incomplete.keys()]
      .sort()
      .map((label) => `${this.#incomplete.get(label)} ${label}`)
      .join(", ");
    const warnings: (Warning | false)[] = [
      ...this.#warnings,
      rejected > 0 && {
        code: "rejected-rows",
        message: `Rejected ${plural(rejected, "row")}; the rejects file says why.${byGroup && ` With a missing cell: ${byGroup}.`}`,
      },
      dropped > 0 && {
        code: "dropped-rows",
        message: `Dropped ${plural(dropped, "row")} with a missing cell: ${byGroup}. --rejects FILE lists them.`,
      },
    ];
    const outside = [...this.#outside.keys()]
      .sort()
      .map((variable) => ({ variable, rows: this.#outside.get(variable) ?? 0 }));
    return { rows: this.rows, outside, warnings: warnings.filter((warning) => warning !== false) };
  }

  lines(): string[] {
    const { read, written, rejected, dropped, outside } = this.rows;
    const where = this.summary().outside.map(({ variable, rows }) => `${rows} in ${quote(variable)}`);
    return [
      `Rows: ${read} read, ${written} written, ${rejected} rejected${dropped > 0 ? `, ${dropped} dropped` : ""}.`,
      `Outside the training range: ${plural(outside, "row")}${outside > 0 ? ` (${where.join(", ")})` : ""}.`,
    ];
  }
}
