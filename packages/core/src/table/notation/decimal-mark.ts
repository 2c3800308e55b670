// The one place that decides what a point and a comma mean among digits.
import { type Amount, amountValue, commonest, type DecimalMark } from "./numbers.js";

/** What is known of the two signs. One that is neither leaves "1,234" or "1.234" in doubt. */
export interface Marks {
  /** The sign that is known to start decimals. */
  readonly decimal?: DecimalMark;
  /** The sign that is known to group thousands. */
  readonly group?: DecimalMark;
}

export const POINT: Marks = { decimal: ".", group: "," };
const COMMA: Marks = { decimal: ",", group: "." };

export const marksOf = (decimal: DecimalMark): Marks => (decimal === "." ? POINT : COMMA);

const reads = (amount: Amount, mark: DecimalMark): boolean => !Number.isNaN(amountValue(amount, mark));

export function isAmount(amount: Amount | undefined): amount is Amount {
  return amount !== undefined && (reads(amount, ".") || reads(amount, ","));
}

/** The decimal mark, if the amount is a number under only one. */
function shownBy(amount: Amount): DecimalMark | undefined {
  const point = reads(amount, ".");
  return point === reads(amount, ",") ? undefined : point ? "." : ",";
}

/** The decimal mark that most of the amounts show by themselves. */
export function shownMark(amounts: readonly Amount[]): DecimalMark | undefined {
  return commonest(amounts.flatMap((amount) => shownBy(amount) ?? [])) as DecimalMark | undefined;
}

/** "1,2" and "3,4" may be ticked boxes. */
export function mayBeChoices({ frame, digits }: Amount): boolean {
  const [, first, second] = /^(\d\d?)(?:,([1-9]\d?))?$/.exec(digits) ?? [];
  return frame.trim() === "#" && first !== undefined && (second === undefined || +first < +second);
}

/** A column's own amounts go first, then the caller's word, and then what is `usual` in its file. */
export function findMarks(amounts: readonly Amount[], stated?: DecimalMark, usual: Marks = POINT): Marks {
  const unit = amounts.find(({ unit }) => unit !== "")?.unit;
  const shown = shownMark(amounts);
  if (shown === "," && stated !== "," && !unit) {
    // A point among bare decimal commas is as likely a slip as a thousand, until a cell such as "1.234,5" shows one.
    return amounts.some((amount) => amount.digits.includes(".") && shownBy(amount) === ",") ? COMMA : { decimal: "," };
  }
  const mark = shown ?? stated;
  if (mark) return marksOf(mark);
  if (!unit) return usual;
  // Percentages do have three decimals, and money seldom has.
  const { decimal, group } = marksOf(usual.decimal ?? ".");
  return unit === "%" ? { decimal } : { group };
}

/** The decimal mark of one amount, unless it is in doubt. */
export function markOf(amount: Amount, { decimal, group }: Marks): DecimalMark | undefined {
  const sign = /[.,]/.exec(amount.digits)?.[0];
  if (!sign) return decimal ?? ".";
  return shownBy(amount) ?? (sign === decimal ? decimal : sign !== group ? undefined : group === "." ? "," : ".");
}

/** What follows the name of a cell that is in doubt. */
export function describeDoubt(amount: Amount): string {
  return `which is ${amountValue(amount, ".")} with a decimal point and ${amountValue(amount, ",")} with a decimal comma. Set decimal (--decimal) to "." or ",".`;
}
