import type { Column, ColumnSchema } from "@fair/core";
import { type Distinct, findDistinct, takeDistinct } from "./distinct.js";
import { takeValues } from "./take.js";

/**
 * A column whose maker will not change it. It is checked and binned once, however many fits, checks and models read it.
 * A copy of it is a plain column, and so is one from another installed copy of this package.
 */
export class SharedColumn implements Column {
  readonly name: string;
  readonly kind: Column["kind"];
  readonly levels: Column["levels"];
  readonly states: Column["states"];
  readonly float32: Column["float32"];
  readonly notation: Column["notation"];
  readonly values: Float64Array;
  #distinct: Distinct | (() => Distinct) | undefined;
  #isChecked = false;
  #key: string | undefined;
  #form: unknown;

  constructor(schema: ColumnSchema, values: Float64Array, distinct?: Distinct | (() => Distinct)) {
    this.name = schema.name;
    this.kind = schema.kind;
    this.levels = schema.levels;
    this.states = schema.states;
    this.float32 = schema.float32;
    this.notation = schema.notation;
    this.values = values;
    this.#distinct = distinct;
  }

  get distinct(): Distinct {
    if (typeof this.#distinct !== "object") this.#distinct = this.#distinct?.() ?? findDistinct(this);
    return this.#distinct;
  }

  take(rows: ArrayLike<number>): SharedColumn {
    return new SharedColumn(this, takeValues(this.values, rows), () => distinctOf(this, rows));
  }

  /** Runs the check until the column has passed it once. */
  passes(check: (column: Column) => boolean): boolean {
    this.#isChecked ||= check(this);
    return this.#isChecked;
  }

  /** What `make` gives for a key. Only the last is kept, since models that read a column alike do so in turn. */
  formFor<Form>(key: string, make: (column: Column) => Form): Form {
    if (this.#key !== key) this.#form = make(this);
    this.#key = key;
    return this.#form as Form;
  }
}

/** The binned form of a column, or of some of its rows. Any that is not shared is binned now, as plain numbers. */
export function distinctOf(column: Pick<Column, "values">, rows?: ArrayLike<number>): Distinct {
  if (!(column instanceof SharedColumn))
    return findDistinct({ values: rows ? takeValues(column.values, rows) : column.values });
  return rows ? takeDistinct(column.distinct, rows, column.levels !== undefined) : column.distinct;
}
