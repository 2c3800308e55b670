// Labels such as "<20%", "20%-<30%", "45-54" and "40 or more", which have the order of their numbers.

/** Either end may be infinite. A plain number has equal ends. */
export interface Range {
  readonly low: number;
  readonly high: number;
  /** What is left of the label besides, such as "year". */
  readonly unit: string;
}

const NUMBER = /(\d{1,3}(?:,\d{3})+|\d*[.,]?\d+)(k\b)?/g;
const BETWEEN = /^[^\p{L}]*[-–—<…][^\p{L}]*$|\b(to|and|through)\b/u;
const BELOW = /[<≤]|\b(under|less|below|fewer|lower|younger|up to|at most)\b/;
const ABOVE = /[>≥+]|\b(over|more|above|greater|higher|older|plus|at least|and up)\b/;
const FILLERS =
  /\b(under|less|below|fewer|lower|younger|up|at|most|over|more|above|greater|higher|older|plus|least|than|to|and|or|through|from|between|but)\b|[^\p{L}]|s\b/gu;
/** No range is longer, and the patterns above need not meet a page of text. */
const LONGEST = 64;
/** With more labels than this, a column is one of numbers with a few words among them. */
const MOST_RANGES = 200;

export function parseRange(label: string): Range | undefined {
  const text = label.length > LONGEST ? "" : label.toLowerCase();
  const found = [...text.matchAll(NUMBER)];
  const [first, second] = found.map(
    ([, digits, thousands]) =>
      Number(digits.replace(/,(?=\d{3}(,|$))/g, "").replace(",", ".")) * (thousands ? 1000 : 1),
  );
  const unit = text.replace(NUMBER, " ").replace(FILLERS, "");
  const signed = /^[-−]\d/.test(text) ? -first : first;
  if (found.length === 2) {
    // In "10-20k", the thousands hold for both.
    const low = found[1][2] && !found[0][2] && first < 1000 ? 1000 * signed : signed;
    const isJoined = BETWEEN.test(text.slice(found[0].index + found[0][0].length, found[1].index));
    return isJoined && low < second ? { low, high: second, unit } : undefined;
  }
  if (found.length !== 1) return undefined;
  if (BELOW.test(text)) return { low: Number.NEGATIVE_INFINITY, high: signed, unit };
  return { low: signed, high: ABOVE.test(text) ? Number.POSITIVE_INFINITY : signed, unit };
}

/** The labels from lowest to highest, if they are ranges and numbers of one unit that do not overlap. */
export function orderRanges(labels: readonly string[]): string[] | undefined {
  if (labels.length < 2 || labels.length > MOST_RANGES) return undefined;
  const ranged = labels.flatMap((label) => {
    const range = parseRange(label);
    return range ? [{ label, ...range }] : [];
  });
  ranged.sort((a, b) => a.low - b.low || a.high - b.high);
  const areRanges =
    ranged.length === labels.length &&
    ranged.some(({ low, high }) => low < high) &&
    new Set(ranged.map(({ unit }) => unit).filter(Boolean)).size < 2 &&
    ranged.every(({ low }, i) => i === 0 || low >= ranged[i - 1].high);
  return areRanges ? ranged.map(({ label }) => label) : undefined;
}
