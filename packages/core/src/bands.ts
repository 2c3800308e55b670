// Bands turn a number, such as age, into groups. Each band holds its lower cut and stops short of the next.
import { FairError } from "./errors.js";
import { is, type OptionRule } from "./options.js";
import { cellNumber } from "./table/cells.js";
import { encodeColumn } from "./table/encode.js";
import { inferAmounts } from "./table/infer.js";
import type { Column, Label, WithLevels } from "./table/schema.js";
import type { Table } from "./table/table.js";
import { quote, quoteList } from "./wording.js";

/** The cuts of each banded column, rising. `{ age: [25, 40] }` gives "under 25", "25 to under 40" and "40 and over". */
export type Bands = Readonly<Record<string, readonly number[]>>;

/** Enough for single years of age. */
const MOST_CUTS = 200;

function areCuts(cuts: unknown): boolean {
  if (!Array.isArray(cuts) || cuts.length === 0 || cuts.length > MOST_CUTS) return false;
  return cuts.every((cut, i) => Number.isFinite(cut) && (i === 0 || cut > cuts[i - 1]));
}

export const bandsRule: OptionRule = {
  expected: `a list of 1 to ${MOST_CUTS} rising numbers for each column, such as 25, 40, 60 for age`,
  accepts: (value) => is.object.accepts(value) && !Array.isArray(value) && Object.values(value as Bands).every(areCuts),
};

/** Reads "25,40,60". What is no number becomes NaN, for `bandsRule` to refuse. */
export function parseCuts(text: string): number[] {
  return text.split(",").map(cellNumber);
}

/** Bands on any other column would have no effect. */
export function checkBandedColumns(bands: Bands | undefined, groupColumns: readonly string[]): void {
  const stray = Object.keys(bands ?? {}).find((name) => !groupColumns.includes(name));
  if (stray === undefined) return;
  const message = `There are bands for ${quote(stray)}, but the groups come from ${quoteList(groupColumns)}.`;
  throw new FairError("invalid-option", message, { column: stray });
}

export function cutsOf(bands: Bands | undefined, name: string): readonly number[] | undefined {
  return bands && Object.hasOwn(bands, name) ? bands[name] : undefined;
}

/** In words, so that a label needs no escaping in a list of names, and is no date or formula to a spreadsheet. */
export function bandLabels(cuts: readonly number[]): string[] {
  const upward = cuts.map((cut, i) => (i + 1 < cuts.length ? `${cut} to under ${cuts[i + 1]}` : `${cut} and over`));
  return [`under ${cuts[0]}`, ...upward];
}

/** The index of the band that holds a number; NaN for NaN. */
export function bandOf(cuts: readonly number[], value: number): number {
  return Number.isNaN(value) ? value : cuts.findLastIndex((cut) => cut <= value) + 1;
}

/** A band is named by its label or by any number in it. This gives the label. */
export function bandName(cuts: readonly number[] | undefined, name: Label): Label {
  return (cuts && bandLabels(cuts)[bandOf(cuts, cellNumber(name))]) ?? name;
}

/** A column of numbers, read as each row's band. A missing cell is NaN. */
export function readBands(table: Table, name: string, cuts: readonly number[]): WithLevels<Column> {
  const { values } = encodeColumn(table, inferAmounts(table, name));
  return { name, kind: "ordinal", levels: bandLabels(cuts), values: values.map((value) => bandOf(cuts, value)) };
}
