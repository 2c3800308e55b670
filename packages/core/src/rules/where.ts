// Selects rows by a condition in the syntax of rules. A stream's levels are never all known, so equality is tested on
// the cells themselves, and only orderings and arithmetic need a column's numbers. Each row is judged alone.
import { FairError, isFairError, type Warning } from "../errors.js";
import { cellNumber, cellText, isMissing, looseLabel } from "../table/cells.js";
import { invalidCellsError, readColumn } from "../table/encode.js";
import { inferSchema } from "../table/infer.js";
import { readDate } from "../table/notation/dates.js";
import type { ColumnSchema } from "../table/schema.js";
import { findColumn, getColumn, nameRows, type Table, takeRows } from "../table/table.js";
import { plural, quote, suggest } from "../wording.js";
import { type Estimate, estimate, known } from "./estimate.js";
import { type Expression, slotsOf } from "./expression.js";
import { parseRule, type Scope } from "./parse.js";
import { ruleError } from "./syntax.js";

const ISO_DATE = /^\d{4}-\d\d-\d\d/;
const BARE_DATE = /\b\d{4}-\d\d-\d\d\b/;
const QUOTED = /"[^"]*"|'[^']*'|`[^`]*`|[“„][^”“]*[”“]|‘[^’]*’/g;

/** What a condition reads of a table: a number for each row, and NaN where there is none. */
type Source = (table: Table) => ArrayLike<number>;

const labelOf = (cell: unknown): string => looseLabel(cellText(cell));
const hasDigit = (cell: unknown): boolean => /\d/.test(cellText(cell));

/** Rows of JSON may all lack a key. */
const cellsOf = (table: Table, name: string): ArrayLike<unknown> =>
  findColumn(table, name)?.cells ?? new Array(table.rowCount);

/** How to read a column's quantities, whatever words stand among them. */
function inferQuantities(sample: Table, name: string): ColumnSchema {
  const column = getColumn(sample, name);
  if (typeof column.declared === "object" && column.declared.levels) return inferSchema(sample, name);
  const cells = Array.from(column.cells);
  if (cells.every((cell) => isMissing(cell) || /^[01]$/.test(labelOf(cell)))) return { name, kind: "binary" };
  const rows = cells.flatMap((cell, row) => (hasDigit(cell) ? row : []));
  const schema = inferSchema(takeRows({ ...sample, columns: [column] }, rows), name, "continuous");
  // People write 0.8, however it is stored.
  return { ...schema, float32: schema.float32 && "rounded" };
}

/** The rows for which a condition holds, in one table or in the chunks of one. */
export class RowSelection {
  readonly #text: string;
  readonly #sample: Table;
  readonly #condition: Expression;
  readonly #sources: Source[] = [];
  readonly #schemas = new Map<string, ColumnSchema>();
  /** Each text that a column is compared with, and whether any cell has had it. */
  readonly #texts: { name: string; text: string; isSeen: boolean }[] = [];
  /** For each column, the words that stood where a number was needed. */
  readonly #words = new Map<string, { first: string; count: number }>();

  /** `sample` is the first rows, which settle how numbers and dates are spelled. */
  constructor(text: string, sample: Table) {
    [this.#text, this.#sample] = [text, sample];
    const date = BARE_DATE.exec(text.replace(QUOTED, ""))?.[0];
    if (date) throw ruleError(text, `a date goes in quotes, as in '${date}'.`);
    try {
      this.#condition = parseRule(text, this.#scope());
    } catch (error) {
      if (!isFairError(error) || !/\b(null|na|nan|blank|missing|empty)\b/i.test(text)) throw error;
      throw new FairError(error.code, `${error.message} To test for a blank, write income == ''.`, error.details);
    }
    if (slotsOf(this.#condition).length === 0) throw ruleError(text, "it reads no column.");
  }

  #scope(): Scope {
    const schemaOf = (name: string): ColumnSchema => this.#schemaOf(name);
    return {
      names: this.#sample.columns.map(({ name }) => name),
      // Only a use as a quantity may ask how a column is spelled: an ID such as 10.001 has no answer.
      find: (name) => ({
        slot: this.#sources.push((table) => this.#quantities(table, name, true)) - 1,
        schema: {
          name,
          get kind() {
            return schemaOf(name).kind;
          },
          get levels() {
            return schemaOf(name).levels;
          },
          get notation() {
            return schemaOf(name).notation;
          },
        },
      }),
      equals: (name, other) => {
        const source =
          typeof other === "object"
            ? this.#agreement(name, other.name)
            : typeof other === "number"
              ? this.#hasValue(name, other)
              : this.#hasText(name, other);
        return { kind: "column", slot: this.#sources.push(source) - 1 };
      },
    };
  }

  #schemaOf(name: string): ColumnSchema {
    const schema = this.#schemas.get(name) ?? inferQuantities(this.#sample, name);
    this.#schemas.set(name, schema);
    return schema;
  }

  /** Where they are `needed`, a cell with digits that is no quantity is refused: leaving "<20%" out of `x < 40` is wrong. */
  #quantities(table: Table, name: string, needed: boolean): ArrayLike<number> {
    const cells = cellsOf(table, name);
    if (!findColumn(table, name)) return new Float64Array(cells.length).fill(Number.NaN);
    const column = readColumn(table, this.#schemaOf(name));
    const isNamed = (label: string): boolean =>
      this.#texts.some((other) => other.name === name && labelOf(other.text) === label);
    for (const row of column.invalid) {
      const label = labelOf(cells[row]);
      if (label === "1" || label === "0") column.values[row] = Number(label);
      else if (!needed || isNamed(label)) continue;
      else if (hasDigit(label)) throw invalidCellsError(table, column, [row]);
      else {
        const first = `${quote(cellText(cells[row]))} at ${nameRows(table, [row])}`;
        const words = this.#words.get(name) ?? { first, count: 0 };
        this.#words.set(name, { ...words, count: words.count + 1 });
      }
    }
    return column.values;
  }

  #hasValue(name: string, value: number): Source {
    const { levels } = this.#schemaOf(name);
    const wanted = levels ? levels.findIndex((level) => cellNumber(level) === value) : value;
    return (table) => Float64Array.from(this.#quantities(table, name, false), (own) => Number(own === wanted));
  }

  #hasText(name: string, text: string): Source {
    if (text.trim() === "")
      return (table) => Float64Array.from(cellsOf(table, name), (cell) => Number(isMissing(cell)));
    if (ISO_DATE.test(text) && this.#schemaOf(name).notation?.type === "date") {
      return this.#hasValue(name, readDate(text, { type: "date" }));
    }
    const [entry, label] = [{ name, text, isSeen: false }, labelOf(text)];
    this.#texts.push(entry);
    return (table) => {
      const found = Float64Array.from(cellsOf(table, name), (cell) => Number(labelOf(cell) === label));
      entry.isSeen ||= found.includes(1);
      return found;
    };
  }

  #agreement(...names: [string, string]): Source {
    return (table) => {
      const [cells, others] = names.map((name) => cellsOf(table, name));
      const [values, otherValues] = names.map((name) => this.#quantities(table, name, false));
      const areLabels = names.some((name) => this.#schemaOf(name).levels);
      return Float64Array.from(cells, (cell, row) => {
        const isSameLabel = !isMissing(cell) && labelOf(cell) === labelOf(others[row]);
        return Number(isSameLabel || (!areLabels && values[row] === otherValues[row]));
      });
    };
  }

  /** The indices of the rows that meet the condition. */
  rowsOf(table: Table): number[] {
    const slots = slotsOf(this.#condition);
    const columns = slots.map((slot) => this.#sources[slot](table));
    const values: Estimate[] = [];
    const rows: number[] = [];
    for (let row = 0; row < table.rowCount; row++) {
      for (let i = 0; i < slots.length; i++) values[slots[i]] = known(columns[i][row]);
      if (estimate(this.#condition, values).low === 1) rows.push(row);
    }
    return rows;
  }

  /** What may be a slip in the condition, once all rows have been seen. */
  warnings(): Warning[] {
    const unseen = this.#texts.flatMap(({ name, text, isSeen }) => {
      if (isSeen) return [];
      const hint = suggest(text, [...new Set(Array.from(cellsOf(this.#sample, name), cellText))]);
      return {
        column: name,
        message: `No cell of ${quote(name)} is ${quote(text)}, which ${quote(this.#text)} names.${hint}`,
      };
    });
    const words = Array.from(this.#words, ([name, { first, count }]) => ({
      column: name,
      message: `${quote(name)} has a word where ${quote(this.#text)} needs a number, in ${plural(count, "row")}, such as ${first}. No comparison holds for a word.`,
    }));
    return [...unseen, ...words].map((warning) => ({ code: "doubtful-condition", ...warning }));
  }
}
