import { quote } from "../../wording.js";
import { DATE_ORDERS, type DateOrder, type Fields, splitDate } from "./date-text.js";
import { measureDates, wallTime } from "./dates.js";
import type { Notation } from "./notation.js";
import { type Amount, amountValue, commonest, type DecimalMark, measureNumbers, splitAmount } from "./numbers.js";

/** What the caller says of spellings that could mean two things. */
export interface Spelling {
  readonly decimal?: DecimalMark;
  readonly dateOrder?: DateOrder;
}

interface Hints extends Spelling {
  /** The time zone of the column's stored type. */
  readonly zone?: string;
}

/** One distinct cell, and the rows that hold it. */
interface Counted {
  readonly text: string;
  readonly count: number;
}

/** Throws an error about a cell. */
type Refuse = (code: string, text: string, problem: string) => never;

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
  if (!isMost(cells, (index) => dates.push(splitDate(cells[index].text)) > 0 && dates[index] !== undefined))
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

/** "1,2" and "3,4" may be ticked boxes. */
function mayBeChoices({ frame, digits }: Amount): boolean {
  const [, first, second] = /^(\d\d?)(?:,([1-9]\d?))?$/.exec(digits) ?? [];
  return frame === "#" && first !== undefined && (second === undefined || +first < +second);
}

function findMark(amounts: readonly Amount[], refuse: Refuse): DecimalMark {
  const reads = (amount: Amount, mark: DecimalMark): boolean => !Number.isNaN(amountValue(amount, mark));
  const shown = amounts.flatMap((amount) =>
    reads(amount, ".") === reads(amount, ",") ? [] : reads(amount, ".") ? "." : ",",
  );
  const mark = commonest(shown) as DecimalMark | undefined;
  if (mark) return mark;
  // Three digits after a comma are thousands, except in a percentage. After a point, only money leaves a doubt.
  const doubtful = amounts.find(
    (amount) => reads(amount, ".") && amount.unit !== "" && amount.digits.includes(amount.unit === "%" ? "," : "."),
  );
  if (!doubtful) return ".";
  const problem = `which is ${amountValue(doubtful, ".")} with a decimal point and ${amountValue(doubtful, ",")} with a decimal comma. Set decimal (--decimal) to "." or ",".`;
  return refuse("ambiguous-decimal", doubtful.frame.replace("#", doubtful.digits), problem);
}

function findNumbers(cells: readonly Counted[], stated: DecimalMark | undefined, refuse: Refuse): Notation | undefined {
  const split = cells.map(({ text }) => splitAmount(text));
  const isAmount = (amount: Amount | undefined): amount is Amount =>
    amount !== undefined && !(Number.isNaN(amountValue(amount, ".")) && Number.isNaN(amountValue(amount, ",")));
  if (!isMost(cells, (index) => isAmount(split[index]))) return undefined;
  const amounts = split.filter(isAmount);
  if (amounts.every(({ frame, digits }) => /^[+-]?#$/.test(frame) && /^\d*\.?\d*$/.test(digits))) return undefined;
  const choice = amounts.find(({ digits }) => digits.includes(","));
  if (!stated && choice && amounts.every(mayBeChoices)) {
    const problem = `which may be a number or a list. Set decimal (--decimal) to ${quote(",")}, or declare its kind as "nominal".`;
    refuse("invalid-cell", choice.digits, problem);
  }
  return measureNumbers(amounts, stated ?? findMark(amounts, refuse));
}

/** The notation of a column's distinct cells, if most are dates, times or formatted numbers. */
export function findNotation(cells: readonly Counted[], hints: Hints, refuse: Refuse): Notation | undefined {
  return findDates(cells, hints, refuse) ?? findNumbers(cells, hints.decimal, refuse);
}
