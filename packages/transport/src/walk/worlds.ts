// Rows as they are, and as their twins are so far.
import type { ColumnSchema } from "@fair/core";
import { SharedColumn, takeValues } from "@fair/quantile/internal";
import { type Columns, derivedValue } from "../rules/rows.js";
import { type RuleBook, ruleBookOf } from "../rules/rule-book.js";
import type { Validity } from "./mechanism/mechanism.js";
import { BYSTANDER, type Layout } from "./records/layout.js";
import { columnsIn, type Records, restingGroup, valuesOf } from "./records/records.js";
import type { Pair } from "./values/dependence.js";

/** Every row must be one that moves. Derived columns keep up with the variables that they are made of. */
export class Worlds {
  readonly layout: Layout;
  readonly records: Records;
  readonly book: RuleBook;
  /** The twins' values of the variables that have moved, and of the derived columns. */
  readonly moved: Map<string, Float64Array> = new Map();
  /** The columns that rules name, by slot. */
  readonly own: Columns;
  readonly twin: (Float64Array | undefined)[];
  readonly #columns = new Map<Float64Array, SharedColumn>();
  #lookup: { readonly groups: Int32Array; readonly ofRows: Int32Array } | undefined;

  constructor(layout: Layout, records: Records) {
    this.layout = layout;
    this.records = records;
    this.book = ruleBookOf(layout);
    this.own = columnsIn(layout, records, this.book.names);
    const group = new Int32Array(records.group.length).fill(layout.target);
    this.twin = columnsIn(layout, { group, values: records.values }, this.book.names);
    this.#derive(() => true);
  }

  #derive(isStale: (bases: readonly number[]) => boolean): void {
    for (const formula of this.book.formulas.filter(({ bases }) => isStale(bases))) {
      const values = this.own[formula.slot]?.map((_, row) => derivedValue(formula, this.own, this.twin, row));
      this.twin[formula.slot] = values;
      if (values) this.moved.set(this.book.names[formula.slot], values);
    }
  }

  move(variable: string, values: Float64Array): void {
    this.moved.set(variable, values);
    const slot = this.book.names.indexOf(variable);
    if (slot < 0) return;
    this.twin[slot] = values;
    this.#derive((bases) => bases.includes(slot));
  }

  /** A variable as the twins have it when `reader` looks them up. */
  seenBy(reader: Pick<Validity, "observed">, name: string): Float64Array {
    return (reader.observed.includes(name) ? undefined : this.moved.get(name)) ?? valuesOf(this.records, name);
  }

  /** One column for all the turns and both the worlds that read these values. */
  share(schema: ColumnSchema, values: Float64Array): SharedColumn {
    let column = this.#columns.get(values);
    if (!column) {
      column = new SharedColumn(schema, values);
      this.#columns.set(values, column);
    }
    return column;
  }

  /** For each row, what `groups` has for its own group. It is the same list while turns ask for the same. */
  groupsIn(groups: Int32Array): Int32Array {
    if (!this.#lookup?.groups.every((group, own) => group === groups[own]))
      this.#lookup = { groups, ofRows: takeValues(groups, this.records.group) };
    return this.#lookup.ofRows;
  }

  pair(reader: Pick<Validity, "variable" | "observed">, row: number): Pair {
    const [{ layout }, own] = [this, this.records.group[row]];
    const keepsGroup = layout.protectedColumns.every(({ name }) => reader.observed.includes(name));
    return {
      groups: { own, twin: keepsGroup ? own : (restingGroup(layout) ?? BYSTANDER) },
      value: valuesOf(this.records, reader.variable)[row],
      own: (name) => valuesOf(this.records, name)[row],
      twin: (name) => this.seenBy(reader, name)[row],
    };
  }
}
