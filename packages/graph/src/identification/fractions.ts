// Just enough algebra to keep estimands readable: cancel equal factors, drop what sums to one, pull out constants.
import { checkLimit } from "../limits.js";
import { sorted } from "../structure/search.js";
import type { Estimand } from "./estimand.js";

interface Factor {
  readonly estimand: Estimand;
  readonly free: ReadonlySet<string>;
  /** The number of probabilities in it, written out. */
  readonly size: number;
  /** The variable over which it sums to one, if it is a conditional probability of one. */
  readonly head?: string;
  /** What it sums, and over what, if it is a sum. */
  readonly sum?: { readonly over: readonly string[]; readonly inside: Fraction };
}

export interface Fraction {
  readonly top: readonly Factor[];
  readonly bottom: readonly Factor[];
}

const factorsOf = ({ top, bottom }: Fraction): Factor[] => [...top, ...bottom];

function sizeOf(fraction: Fraction): number {
  const size = factorsOf(fraction).reduce((sum, factor) => sum + factor.size, 0);
  checkLimit("terms in an estimand", size);
  return size;
}

export function freeVariables(fraction: Fraction): Set<string> {
  return new Set(factorsOf(fraction).flatMap((factor) => [...factor.free]));
}

export function probability(variables: string[], given: string[]): Fraction {
  const estimand: Estimand = { kind: "probability", variables, given };
  const head = variables.length === 1 ? variables[0] : undefined;
  return { top: [{ estimand, free: new Set([...variables, ...given]), size: 1, head }], bottom: [] };
}

/** Factors cancel when they are the same object, which is how equal ones arise. */
export function multiply(fractions: readonly Fraction[]): Fraction {
  const top = fractions.flatMap((fraction) => fraction.top);
  const bottom: Factor[] = [];
  for (const factor of fractions.flatMap((fraction) => fraction.bottom)) {
    const twin = top.indexOf(factor);
    if (twin < 0) bottom.push(factor);
    else top.splice(twin, 1);
  }
  sizeOf({ top, bottom });
  return { top, bottom };
}

export function divide(numerator: Fraction, { top, bottom }: Fraction): Fraction {
  return multiply([numerator, { top: bottom, bottom: top }]);
}

export function toEstimand({ top, bottom }: Fraction): Estimand {
  const product = (factors: readonly Factor[]): Estimand =>
    factors.length === 1 ? factors[0].estimand : { kind: "product", factors: factors.map((one) => one.estimand) };
  return bottom.length === 0 ? product(top) : { kind: "ratio", numerator: product(top), denominator: product(bottom) };
}

/** Takes out each P(v | …) that sums to one, and its variable from `over`. */
function dropCertainties({ top, bottom }: Fraction, over: Set<string>): Fraction {
  const kept = new Set(top);
  const sumsToOne = (factor: Factor): boolean => {
    const { head } = factor;
    if (head === undefined || !over.has(head)) return false;
    return ![...kept, ...bottom].some((other) => other !== factor && other.free.has(head));
  };
  for (let one = top.findLast(sumsToOne); one; one = [...kept].findLast(sumsToOne)) {
    kept.delete(one);
    over.delete(one.head as string);
  }
  return { top: top.filter((factor) => kept.has(factor)), bottom };
}

export function sumOver(variables: Iterable<string>, fraction: Fraction): Fraction {
  const over = new Set(variables);
  const { top, bottom } = dropCertainties(fraction, over);
  if (over.size === 0) return { top, bottom };
  const varies = (factor: Factor): boolean => [...factor.free].some((variable) => over.has(variable));
  const inside = { top: top.filter(varies), bottom: bottom.filter(varies) };
  const outside = { top: top.filter((one) => !varies(one)), bottom: bottom.filter((one) => !varies(one)) };
  const nested = factorsOf(inside).length === 1 ? inside.top[0]?.sum : undefined;
  if (nested) return multiply([outside, sumOver([...nested.over, ...over], nested.inside)]);
  const sum: Factor = {
    estimand: { kind: "sum", over: sorted(over), of: toEstimand(inside) },
    free: new Set([...freeVariables(inside)].filter((variable) => !over.has(variable))),
    size: sizeOf(inside),
    sum: { over: [...over], inside },
  };
  return multiply([outside, { top: [sum], bottom: [] }]);
}
