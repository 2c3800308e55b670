// Rows that are nobody's: each cell is a typical value of a group, and the columns are paired at random. They show
// whether a scorer is the same one, and they are what reasons compare a person with.
import { deriveSeed, keyedUniform, type Table } from "@fair/core";
import {
  cellNumber,
  cellText,
  decodeChanges,
  evenKey,
  getColumn,
  isMissing,
  looseLabel,
  numberLike,
  readColumn,
  roundestBetween,
} from "@fair/core/internal";
import type { EvenDraw } from "@fair/transport/internal";
import type { People, Reference } from "./people.js";
import { isCommon, placeAt, sampleAmong } from "./sample.js";
import { MADE_UP_ROWS, type SavedCell, type SavedScoring } from "./saved.js";

/** It reads as a number, a text, a truth value and a time. */
const FILLER = 0;

function toSaved(cell: unknown): SavedCell {
  if (typeof cell === "string" || typeof cell === "boolean") return cell;
  if (isMissing(cell)) return null;
  return typeof cell === "number" ? cell : cellText(cell);
}

/** A saved cell in the type of a column's own, since a model may learn from text and then serve numbers. */
export function storedLike(cells: ArrayLike<unknown>): (saved: SavedCell) => unknown {
  const sample = Array.prototype.find.call(cells, (cell) => !isMissing(cell));
  return (saved) => {
    if (saved === null || sample === undefined) return saved;
    // A word, such as "Exempt", may stand among numbers and says nothing of their type.
    if (typeof sample === "string") return Number.isNaN(cellNumber(sample)) ? saved : String(saved);
    if (isMissing(saved)) return null;
    if (typeof sample === "object") return sample instanceof Date ? new Date(saved as string) : null;
    const number = cellNumber(looseLabel(cellText(saved)));
    if (Number.isNaN(number)) return saved;
    return typeof sample === "boolean" ? number === 1 : numberLike(sample, number);
  };
}

/** Each cell's place among the column's different cells: numbers in their order, and then the rest in that of the alphabet. */
export function rankCells(
  cells: ArrayLike<unknown>,
  numbers: Float64Array = Float64Array.from(cells, cellNumber),
): number[] {
  const keys = Array.from(numbers, (number, row) => (Number.isNaN(number) ? cellText(cells[row]) : number));
  const distinct = [...new Set(keys)];
  const sorted = [
    ...distinct.filter((key) => typeof key === "number").sort((a, b) => a - b),
    ...distinct.filter((key) => typeof key === "string").sort(),
  ];
  const places = new Map(sorted.map((key, place) => [key, place]));
  return keys.map((key) => places.get(key) as number);
}

/** For each group, evenly spaced values. A rare number gives way to a round one near it, and a rare label is left out. */
export function typicalValues(
  { table, layout, id }: People,
  name: string,
  groups: readonly Reference[],
): SavedCell[][] {
  const { cells } = getColumn(table, name);
  if (name === id) return groups.map(() => []);
  const schema = layout.variables.find((variable) => variable.name === name);
  const column = readColumn(table, schema ?? { name, kind: "continuous" });
  const ranks = rankCells(cells, column.values);
  return groups.map((group) => {
    const sample = sampleAmong(ranks, group);
    const { rows } = sample;
    const numbers = column.levels ? 0 : rows.filter((row) => !Number.isNaN(column.values[row])).length;
    return Array.from({ length: MADE_UP_ROWS }, (_, k): SavedCell[] => {
      const place = placeAt(sample, (k + 0.5) / MADE_UP_ROWS);
      const cell = cells[rows[place]];
      if (isCommon(sample, place, group)) return [toSaved(cell)];
      if (place >= numbers || !group.hasPeople(rows, 0, numbers)) return [];
      let [start, end] = [k + 0.25, k + 0.75].map((step) =>
        Math.min(numbers - 1, placeAt(sample, step / MADE_UP_ROWS)),
      );
      while (!group.hasPeople(rows, start, end + 1))
        [start, end] = [Math.max(0, start - 1), Math.min(numbers - 1, end + 1)];
      const round = roundestBetween(column.values[rows[start]], column.values[rows[end]]);
      const before = { ...column, values: Float64Array.of(column.values[rows[place]]) };
      return decodeChanges([cell], before, Float64Array.of(round)).map(toSaved);
    }).flat();
  });
}

/** A number from 0 to 1, evenly spread over the draws, and unrelated between purposes and between columns. */
export function evenShare(purpose: string, column: string, { evenDraw, count }: EvenDraw): number {
  return keyedUniform(deriveSeed(0, purpose, column), evenKey(evenDraw, count));
}

export function pickTypical(values: readonly SavedCell[], column: string, draw: EvenDraw): SavedCell | undefined {
  return values[Math.floor(evenShare("typical", column, draw) * values.length)];
}

/** The same rows each time, in the columns of `like`. They take the groups in turn. */
export function madeUpRows({ columns, groups }: Pick<SavedScoring, "columns" | "groups">, like: Table): Table {
  const saved = columns.map((name) => getColumn(like, name, "which the scorer reads").name);
  const madeUp = like.columns.map((column) => {
    const k = saved.indexOf(column.repeats ?? column.name);
    const store = storedLike(column.cells);
    const cells = Array.from({ length: MADE_UP_ROWS }, (_, evenDraw) => {
      const values = groups[evenDraw % groups.length].typical[k] ?? [];
      return store(
        values.length > 0 ? (pickTypical(values, columns[k], { evenDraw, count: MADE_UP_ROWS }) ?? null) : FILLER,
      );
    });
    return { ...column, cells };
  });
  return { columns: madeUp, rowCount: MADE_UP_ROWS };
}
