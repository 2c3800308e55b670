// Finds simple relations between two columns that every training row obeys and some twins break.
import type { Warning } from "@fair/core";
import { plural, quote, roundestBetween } from "@fair/core/internal";

/** A column of numbers, for the people and for their twins. They are the same array if it does not move. */
export interface Compared {
  readonly name: string;
  readonly observed: Float64Array;
  readonly twins: Float64Array;
}

/** The ways to make one number of two columns, simplest first. */
const FORMS = ["difference", "sum", "ratio"] as const;
type Form = (typeof FORMS)[number];

/** One function for all forms, so that the loops over rows can inline it. */
function combine(form: Form, a: number, b: number): number {
  if (form === "difference") return a - b;
  if (form === "sum") return a + b;
  return b > 0 ? a / b : a > 0 || b < 0 ? Number.POSITIVE_INFINITY : Number.NaN;
}

/** The rule that the number is at most a bound. */
function writeRule(form: Form, a: string, b: string, bound: number): string {
  if (form === "sum") return `${a} + ${b} <= ${bound}`;
  if (form === "ratio") return `${a} <= ${bound} * ${b}`;
  return `${a} <= ${b}${bound === 0 ? "" : ` ${bound < 0 ? "-" : "+"} ${Math.abs(bound)}`}`;
}

/** Enough rows to see one twin in a thousand break a relation, and few enough to try every pair. */
const MOST_SCREENED = 3000;
/** Bounds the search in a very wide table: all pairs of 45 columns. */
const MOST_PAIRS = 1000;
/** Some twins pass the largest of any sample by chance. This many times as many is no chance. */
const CHANCE_FACTOR = 10;
/** A bound is a wall, not a thin tail, when this many different people stand exactly at it. */
const FEWEST_AT_WALL = 3;
/** A relation says something when this share of people, paired at random, would break it. */
const LEAST_BITE = 0.02;
/** The roundest bound is sought within the distance that this many of the most extreme people span. */
const EXTREMES = 10;
const MOST_OFFERS = 5;
const ROUNDING = 1e-9;

interface Offer {
  readonly rule: string;
  readonly column: string;
  readonly broken: number;
}

const written = (name: string): string => (/^\p{L}[\p{L}\p{N}_.]*$/u.test(name) ? name : `\`${name}\``);
const exceeds = (value: number, bound: number): boolean => value > bound + ROUNDING * Math.max(1, Math.abs(bound));

function largestOf(form: Form, a: Compared, b: Compared, rows: Int32Array): number {
  let most = Number.NEGATIVE_INFINITY;
  for (let i = 0; i < rows.length; i++) {
    const value = combine(form, a.observed[rows[i]], b.observed[rows[i]]);
    if (value > most) most = value;
  }
  return most;
}

function passingTwins(form: Form, a: Compared, b: Compared, rows: Int32Array, bound: number): number {
  let count = 0;
  for (let i = 0; i < rows.length; i++) if (exceeds(combine(form, a.twins[rows[i]], b.twins[rows[i]]), bound)) count++;
  return count;
}

/** The share of people who would pass a bound with another's value. No order of the rows can make it larger. */
function biteOf(form: Form, a: Compared, b: Compared, rows: Int32Array, bound: number): number {
  let count = 0;
  for (let i = 0; i < rows.length; i++) {
    const partner = rows[(i + (rows.length >> 1)) % rows.length];
    if (exceeds(combine(form, a.observed[rows[i]], b.observed[partner]), bound)) count++;
  }
  return count / rows.length;
}

function examine(form: Form, a: Compared, b: Compared, rows: Int32Array, byChance: number): Offer | undefined {
  const values = Float64Array.from(rows, (row) => combine(form, a.observed[row], b.observed[row]));
  const sorted = values.filter((value) => !Number.isNaN(value)).sort();
  const most = sorted[sorted.length - 1];
  if (sorted.length < 2 * EXTREMES || !Number.isFinite(most)) return undefined;
  const slack = ROUNDING * Math.max(1, Math.abs(most));
  const atWall =
    new Set(
      Array.from(
        rows.filter((_, i) => values[i] >= most - slack),
        (row) => b.observed[row],
      ),
    ).size >= FEWEST_AT_WALL;
  const bound = roundestBetween(most - slack, most + slack + (atWall ? 0 : most - sorted[sorted.length - EXTREMES]));
  const broken = passingTwins(form, a, b, rows, bound);
  const isPlain = form === "difference" && bound === 0;
  if (broken <= (atWall || isPlain ? 0 : CHANCE_FACTOR * byChance)) return undefined;
  if (biteOf(form, a, b, rows, bound) < LEAST_BITE) return undefined;
  return {
    rule: writeRule(form, written(a.name), written(b.name), bound),
    column: (a.twins === a.observed ? b : a).name,
    broken,
  };
}

/** `rows` are the people who take part; `moved` of them have twins, which are modelled on `models` of them. */
export function offerRules(
  columns: readonly Compared[],
  rows: Int32Array,
  { moved, models }: { readonly moved: number; readonly models: number },
): Warning[] {
  const stride = Math.ceil(rows.length / MOST_SCREENED);
  const few = rows.filter((_, place) => place % stride === 0);
  const moves = ({ observed, twins }: Compared): boolean => observed !== twins;
  const pairs = columns.flatMap((a, i) => columns.slice(0, i).flatMap((b) => (moves(a) || moves(b) ? [[a, b]] : [])));
  const offers = pairs.slice(0, MOST_PAIRS).flatMap(([a, b]) => {
    // The simplest form that fits stands for the pair.
    for (const form of FORMS) {
      for (const [left, right] of [
        [a, b],
        [b, a],
      ]) {
        const most = largestOf(form, left, right, few);
        const isPromising =
          passingTwins(form, left, right, few, most) > 0 && biteOf(form, left, right, few, most) > LEAST_BITE / 2;
        const offer = isPromising && examine(form, left, right, rows, Math.max(1, moved / models));
        if (offer) return [offer];
      }
    }
    return [];
  });
  return offers
    .sort((a, b) => b.broken - a.broken)
    .slice(0, MOST_OFFERS)
    .map(({ rule, column, broken }) => ({
      code: "possible-rule",
      message: `Every training row obeys ${rule}, but ${plural(broken, "twin")} of ${moved} ${broken === 1 ? "does" : "do"} not. If it must hold, declare it: --rule ${quote(rule)}, or in "rules".`,
      column,
    }));
}
