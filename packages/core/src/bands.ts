// Bands turn a number, such as age, into groups. Each band holds its lower cut and stops short of the next.
import { FairError } from "./errors.js";
import { is, type OptionRule } from "./options.js";
import { cellNumber, cellText, isMissing } from "./table/cells.js";
import { invalidCellsError, type ReadColumn, readColumn } from "./table/encode.js";
import { inferAmounts } from "./table/infer.js";
import { orderRanges, parseRange } from "./table/ranges.js";
import type { Column, Label, WithLevels } from "./table/schema.js";
import { withoutNoValues } from "./table/states.js";
import { getColumn, type Table } from "./table/table.js";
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

/** A band is named by its label, or by any number or range in it. This gives the label. */
export function bandName(cuts: readonly number[] | undefined, name: Label): Label {
  return (cuts && bandLabels(cuts)[bandOf(cuts, cellNumber(name) || numberInRange(name, cuts))]) ?? name;
}

/** A number within a range, for a column whose cells are ranges. NaN for any other cell, and for a range that a cut divides. */
export function numberInRange(cell: unknown, cuts: readonly number[]): number {
  const { low = Number.NaN, high = Number.NaN } = parseRange(cellText(cell)) ?? {};
  // ">74" may start at 75.
  const start = high === Number.POSITIVE_INFINITY ? low + 1 : low;
  if (cuts.some((cut) => cut > start && cut < high)) return Number.NaN;
  return Number.isFinite(high) ? (Number.isFinite(low) ? (low + high) / 2 : high - 0.5) : start;
}

/** A column's ranges in order, if its cells are such. Each must lie within one band. */
export function rangesIn(table: Table, name: string, cuts: readonly number[]): string[] | undefined {
  const cells = new Set(Array.from(withoutNoValues(getColumn(table, name))));
  const labels = [...new Set([...cells].filter((cell) => !isMissing(cell)).map(cellText))];
  const ranges = orderRanges(labels.filter((label) => /\d/.test(label)));
  const divided = ranges?.find((label) => Number.isNaN(numberInRange(label, cuts)));
  if (divided === undefined) return ranges;
  const message = `A cut of the bands divides the range ${quote(divided)} in ${quote(name)}. Cut where a range starts.`;
  throw new FairError("invalid-option", message, { column: name });
}

/** A banded column as numbers. With `hasRanges`, each range is a number within it. */
export function readBanded(table: Table, name: string, cuts: readonly number[], hasRanges: boolean): ReadColumn {
  if (!hasRanges) return readColumn(table, inferAmounts(table, name));
  const column = getColumn(table, name);
  const cells = Array.from(withoutNoValues(column), (cell) => {
    const number = numberInRange(cell, cuts);
    return Number.isNaN(number) ? cell : number;
  });
  return readColumn({ ...table, columns: [{ name: column.name, cells }] }, { name, kind: "continuous" });
}

/** A column of numbers or ranges, read as each row's band. A missing cell is NaN. */
export function readBands(table: Table, name: string, cuts: readonly number[]): WithLevels<Column> {
  const column = readBanded(table, name, cuts, rangesIn(table, name, cuts) !== undefined);
  if (column.invalid.length > 0) throw invalidCellsError(table, column, column.invalid);
  return { name, kind: "ordinal", levels: bandLabels(cuts), values: column.values.map((value) => bandOf(cuts, value)) };
}
