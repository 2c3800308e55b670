import type { ErrorCode } from "../../codes.js";
import { quote } from "../../wording.js";
import { DATE_ORDERS, type DateOrder, type Fields, splitDate } from "./date-text.js";
import { measureDates, wallTime } from "./dates.js";
import { describeDoubt, findMarks, isAmount, type Marks, markOf, mayBeChoices } from "./decimal-mark.js";
import type { Notation } from "./notation.js";
import { type Amount, type DecimalMark, measureNumbers, splitAmount } from "./numbers.js";

/** What the caller says of spellings that could mean two things. */
export interface Spelling {
  /** The decimal mark of cells that do not show their own. */
  readonly decimal?: DecimalMark;
  /** Which field comes first in dates such as 01/02/2024. */
  readonly dateOrder?: DateOrder;
}

interface Hints extends Spelling {
  /** The time zone of the column's stored type. */
  readonly zone?: string;
  /** The marks of the column's file. */
  readonly usual?: Marks;
}

/** One distinct cell as it is written, and the rows that hold it. */
interface Counted {
  readonly text: string;
  readonly count: number;
}

/** Throws an error about a cell. */
type Refuse = (code: ErrorCode, text: string, problem: string) => never;

/** A column is one of dates or amounts when this share of its rows is. The rest are then slips, and get named. */
const MOST = 0.8;

function isMost(cells: readonly Counted[], test: (index: number) => boolean): boolean {
  const all = cells.reduce((sum, { count }) => sum + count, 0);
  let spare = (1 - MOST) * all;
  return cells.every(({ count }, index) => {
    if (!test(index)) spare -= count;
    return spare >= 0;
  });
}

function findOrder(cells: readonly Counted[], dates: readonly (Fields | undefined)[], refuse: Refuse): DateOrder {
  const unordered = dates.filter((fields) => fields?.first !== undefined);
  const [best, second] = DATE_ORDERS.map((order) => ({
    order,
    count: unordered.filter((fields) => !Number.isNaN(wallTime(fields, { type: "date", order }))).length,
  })).sort((a, b) => b.count - a.count);
  if (best.count > second.count || best.count < MOST * unordered.length || best.count === 0) return best.order;
  const problem = `and no cell shows whether such dates are ${best.order} or ${second.order}. Set dateOrder (--date-order) to say which.`;
  return refuse("ambiguous-date", cells[dates.indexOf(unordered[0])].text, problem);
}

function findDates(
  cells: readonly Counted[],
  { dateOrder: stated, zone }: Hints,
  refuse: Refuse,
): Notation | undefined {
  const dates: (Fields | undefined)[] = [];
  if (!isMost(cells, (index) => dates.push(splitDate(cells[index].text.trim())) > 0 && dates[index] !== undefined))
    return undefined;
  const hasOrder = dates.some((fields) => fields?.first !== undefined);
  const order = hasOrder ? (stated ?? findOrder(cells, dates, refuse)) : undefined;
  const isClock = (index: number): boolean => Boolean(dates[index] && !dates[index].year && !dates[index].first);
  const reading = { type: isMost(cells, isClock) ? "time" : "date", order } as const;
  const exists = dates.map((fields) => !Number.isNaN(wallTime(fields, reading)));
  // A stated order that most dates contradict is a mistake to name, not a sign that they are labels.
  if (!(hasOrder && stated) && !isMost(cells, (index) => exists[index])) return undefined;
  return measureDates(dates.filter((_, index) => exists[index]) as Fields[], reading, zone);
}

function findNumbers(cells: readonly Counted[], hints: Hints, refuse: Refuse): Notation | undefined {
  const split = cells.map(({ text }) => splitAmount(text));
  if (!isMost(cells, (index) => isAmount(split[index]))) return undefined;
  const amounts = split.filter(isAmount);
  const isPlain = ({ frame, digits }: Amount): boolean => /^\s*[+-]?#\s*$/.test(frame) && /^\d*\.?\d*$/.test(digits);
  if (amounts.every(isPlain)) return undefined;
  const choice = amounts.find(({ digits }) => digits.includes(","));
  if (!hints.decimal && choice && amounts.every(mayBeChoices)) {
    const problem = `which may be a number or a list. Set decimal (--decimal) to ${quote(",")}, or declare its kind as "nominal".`;
    refuse("invalid-cell", choice.digits, problem);
  }
  const marks = findMarks(amounts, hints.decimal, hints.usual);
  const doubtful = amounts.find((amount) => !markOf(amount, marks));
  if (doubtful) refuse("ambiguous-decimal", cells[split.indexOf(doubtful)].text, describeDoubt(doubtful));
  return measureNumbers(amounts, marks.decimal ?? (marks.group === "." ? "," : "."));
}

/** The notation of a column's distinct cells, if most are dates, times or formatted numbers. */
export function findNotation(cells: readonly Counted[], hints: Hints, refuse: Refuse): Notation | undefined {
  return findDates(cells, hints, refuse) ?? findNumbers(cells, hints, refuse);
}
