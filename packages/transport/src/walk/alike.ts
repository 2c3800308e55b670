// One variable cannot tell a small real difference between the groups from chance, but all of them together can: ten
// weak proxies add up, and noise does not. Only where nothing adds up may a learner take the groups for alike.
import { countAtMost, countBelow } from "@fair/core/internal";
import type { Step } from "./mechanism/mechanism.js";
import { BYSTANDER, type Layout, schemaOf } from "./records/layout.js";
import { type Records, valuesOf } from "./records/records.js";

/** A chi-squared statistic of the difference between the groups. */
interface Difference {
  readonly statistic: number;
  readonly freedom: number;
}

/**
 * How many roots of its degrees of freedom a statistic may exceed them by. For one degree, these are 1.5, 2 and 3.5
 * standard errors. The outcome's is strictest, since a gap that is left in is the worse error.
 */
const MARGINS = { outcome: 1.25, variable: 3, plain: 11, together: 2.8 };
/** Rarer levels of a category are left to the learner. */
const COMMON_SHARE = 0.05;
/** Ranks are read off at most this many of a column's values. */
const MOST_SORTED = 2000;

const isWithin = ({ statistic, freedom }: Difference, margin: number): boolean =>
  statistic <= freedom + margin * Math.sqrt(freedom);

function total(differences: readonly Difference[]): Difference {
  const sum = (field: keyof Difference): number => differences.reduce((all, one) => all + one[field], 0);
  return { statistic: sum("statistic"), freedom: sum("freedom") };
}

/** An analysis of variance of some rows' scores. */
function compareMeans(
  { groups }: Layout,
  { group, weights }: Records,
  rows: Int32Array,
  scores: Float64Array,
): Difference {
  const [masses, squaredMasses, sums] = [0, 1, 2].map(() => new Float64Array(groups.length));
  let [mass, sum, squares] = [0, 0, 0];
  for (let i = 0; i < rows.length; i++) {
    const [own, weight] = [group[rows[i]], weights ? weights[rows[i]] : 1];
    masses[own] += weight;
    squaredMasses[own] += weight * weight;
    sums[own] += weight * scores[i];
    mass += weight;
    sum += weight * scores[i];
    squares += weight * scores[i] * scores[i];
  }
  const mean = sum / mass;
  const between = sums.reduce(
    (all, part, own) => all + ((part - masses[own] * mean) * (part - masses[own] * mean)) / (squaredMasses[own] || 1),
    0,
  );
  const variance = squares / mass - mean * mean;
  return variance > Number.EPSILON ? { statistic: between / variance, freedom: groups.length - 1 } : total([]);
}

function measureDifference(layout: Layout, records: Records, name: string, sample: Int32Array): Difference {
  const all = valuesOf(records, name);
  const rows = sample.filter((row) => records.group[row] !== BYSTANDER && !Number.isNaN(all[row]));
  const values = new Float64Array(rows.length).map((_, i) => all[rows[i]]);
  const stride = Math.ceil(rows.length / MOST_SORTED);
  const sorted = values.filter((_, i) => i % stride === 0).sort();
  const compare = (score: (value: number) => number): Difference =>
    compareMeans(layout, records, rows, values.map(score));
  if (schemaOf(layout, name).kind !== "nominal") return compare((value) => countBelow(sorted, value) / sorted.length);
  const isCommon = (level: number): boolean =>
    countAtMost(sorted, level) - countBelow(sorted, level) >= COMMON_SHARE * sorted.length;
  return total([...new Set(sorted)].filter(isCommon).map((level) => compare((value) => Number(value === level))));
}

/** The variables in which the groups show no difference, alone or together with the others. */
export function findAlike(layout: Layout, records: Records, steps: readonly Step[], sample: Int32Array): Set<string> {
  const measured = new Map<string, Difference>();
  const differenceIn = (name: string): Difference => {
    if (!measured.has(name)) measured.set(name, measureDifference(layout, records, name, sample));
    return measured.get(name) as Difference;
  };
  const { outcome } = layout;
  if (outcome !== undefined && !isWithin(differenceIn(outcome), MARGINS.outcome)) return new Set();
  // A plain difference in a parent can hide one in its child.
  const open = steps.filter(
    ({ variable, given }) =>
      variable !== outcome && [variable, ...given].every((name) => isWithin(differenceIn(name), MARGINS.plain)),
  );
  const together = total(open.map(({ variable }) => differenceIn(variable)));
  // Few variables have no others to lean on, so the bar falls to one standard error for a single one.
  if (!isWithin(together, MARGINS.together) || together.statistic > 2 * together.freedom - 1) return new Set();
  return new Set(open.map(({ variable }) => variable).filter((name) => isWithin(differenceIn(name), MARGINS.variable)));
}
