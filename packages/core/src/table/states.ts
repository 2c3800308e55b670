// Words and codes that stand among values, as "Exempt", -9 and 999999 do. Each is a way to have no value, never an amount.
import { is, type OptionRule } from "../options.js";
import { cellNumber, cellText, looseLabel } from "./cells.js";
import { type Notation, quantityReader } from "./notation/notation.js";
import type { Label } from "./schema.js";
import { foldName, type Table, type TableColumn } from "./table.js";

/** The words and codes of each column that stand for no value. Those under "*" hold for all columns. */
export type NoValues = Readonly<Record<string, readonly Label[]>>;

const areLabels = (list: unknown): boolean => Array.isArray(list) && list.every(is.label.accepts);

export const noValuesRule: OptionRule = {
  expected: 'a list of words and codes for each column, or for "*", such as { "*": [-9], wage: [999999] }',
  accepts: (value) =>
    is.object.accepts(value) && !Array.isArray(value) && Object.values(value as NoValues).every(areLabels),
};

/** The table with a note on each column of what stands for no value there. */
export function withNoValues(table: Table, declared: NoValues): Table {
  const note = (column: TableColumn): TableColumn => {
    const own = Object.entries(declared).filter(([name]) => name === "*" || foldName(name) === foldName(column.name));
    const na = own.flatMap(([, labels]) => labels.map(cellText));
    return na.length > 0 ? { ...column, spelling: { ...column.spelling, na } } : column;
  };
  return { ...table, columns: table.columns.map(note) };
}

/** Finds a cell among the states: a code by its value and a word in any letter case. Gives -1 for any other cell. */
export function stateFinder(states: readonly string[], notation?: Notation): (cell: unknown) => number {
  const inNotation = quantityReader(notation);
  const read = (cell: unknown): number => inNotation(cell) || cellNumber(cell);
  const [codes, words] = [states.map(read), states.map(looseLabel)];
  return (cell) => {
    const value = read(cell);
    return Number.isNaN(value) ? words.indexOf(looseLabel(cellText(cell))) : codes.indexOf(value);
  };
}

/** A column's cells, with nothing in place of what its reader was told is no value. */
export function withoutNoValues({ cells, spelling }: TableColumn): ArrayLike<unknown> {
  const find = spelling?.na && stateFinder(spelling.na);
  return find ? Array.from(cells, (cell) => (find(cell) < 0 ? cell : null)) : cells;
}

/** One distinct value of a column. */
export interface Counted {
  readonly value: number;
  readonly count: number;
}

/** Such as 99, 9998, 777 and 999.99, or with a sign. */
export const CODE_SHAPE: RegExp = /^-?(9*[6-9]|7+|8+)(\.9+)?$/;
/** A code of one digit, or just below zero, could be a stray value unless this many rows have it. */
const FEWEST_PLAIN = 5;
const MOST_CODES = 4;
/** A far code lies this many times the range of the values beyond them. A top code, which is an amount, lies nearer. */
const FAR = 2;
/** A tail thins out. Below zero, a value that is this many times as common as the next is no part of one. */
const PILE = 3;

/** The last few of the rising values, if they look like codes and lie far beyond the others. */
function farCodes(rising: readonly Counted[], sign: number): Counted[] {
  const isShaped = ({ value, count }: Counted): boolean =>
    CODE_SHAPE.test(String(value)) && (Math.abs(value) > 10 || count >= FEWEST_PLAIN);
  for (let first = rising.length - 1; first >= Math.max(2, rising.length - MOST_CODES); first--) {
    if (!isShaped(rising[first])) break;
    const [lowest, below, code] = [0, first - 1, first].map((place) => sign * rising[place].value);
    if (code - below > FAR * (below - lowest)) return rising.slice(first);
  }
  return [];
}

/** The few whole numbers below zero in a column that has none else, unless they continue its values. */
function negativeCodes(rising: readonly Counted[]): Counted[] {
  const codes = rising.filter(({ value }) => value < 0);
  const [last, next] = [codes[codes.length - 1], rising[codes.length]];
  const isShaped = ({ value }: Counted): boolean =>
    Number.isInteger(value) && (value > -10 || CODE_SHAPE.test(`${value}`));
  if (!last || codes.length > MOST_CODES || rising.length < codes.length + 2 || !codes.every(isShaped)) return [];
  const rows = codes.reduce((sum, { count }) => sum + count, 0);
  const steps = rising.slice(codes.length + 1).map(({ value }, i) => value - rising[codes.length + i].value);
  // In a column of hundreds, -100 would continue the values, and -9 does not.
  const isApart = next.value - last.value > PILE || steps.every((step) => step > -PILE * last.value);
  const isPile = steps.length >= 10 && last.count > PILE * next.count;
  return (rows >= FEWEST_PLAIN ? isApart || isPile : last.value < -FEWEST_PLAIN) ? codes : [];
}

/** Codes lie at a column's ends, so those can spare it the counting and sorting that `findCodes` needs. */
export function mayHaveCodes(values: readonly number[]): boolean {
  const ends = [Math.min, Math.max].map((pick) => values.reduce((end, value) => pick(end, value), values[0]));
  return (ends[0] < 0 && Number.isInteger(ends[0])) || ends.some((end) => CODE_SHAPE.test(String(end)));
}

/** The values of a column that are evidently codes for "no answer". */
export function findCodes(distinct: readonly Counted[]): number[] {
  let rising = distinct.toSorted((a, b) => a.value - b.value);
  const codes: Counted[] = [];
  for (const find of [negativeCodes, () => farCodes(rising, 1), () => farCodes(rising.toReversed(), -1)]) {
    codes.push(...find(rising));
    rising = rising.filter((one) => !codes.includes(one));
  }
  return codes.map(({ value }) => value);
}
