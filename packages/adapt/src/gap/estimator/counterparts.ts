// Who has counterparts in the baseline, and how much each of the baseline's rows resembles those people.
import type { FlexibleDesign } from "./design.js";
import { sumBy } from "./partition.js";
import type { Term } from "./regression.js";
import { sum, times } from "./vectors.js";

/**
 * A person has counterparts if at least one in twenty of those like them are in the baseline: the usual trimming at a
 * chance of 0.95. Where the group outnumbers the baseline anyway, the odds may be that much higher.
 */
const MOST_ODDS = 19;
/** In rows. The odds need only be roughly right, since a regression follows, and noise in them widens the interval. */
const PRIOR = 10;
const SWEEPS = 3;
/** In log odds. Newton's steps overshoot where the groups lie far apart. */
const LONGEST_STEP = 1;

/** The weights of each side, which are 0 on the other. */
export interface Weights {
  readonly members: Float64Array;
  readonly baseline: Float64Array;
}

/** Each row's odds of being in the group, by raking the baseline towards it: exactly in cells, and roughly in the rest. */
function fitOdds({ cells, rest }: FlexibleDesign, { members, baseline }: Weights): Float64Array {
  const odds = members.map(() => 1);
  const inCells = sumBy(cells, members);
  const settleCells = (): void => {
    const factors = sumBy(cells, baseline, odds).map((due, cell) => due && inCells[cell] / due);
    for (let row = 0; row < odds.length; row++) odds[row] *= factors[cells.codes[row]];
  };
  const mains = rest.map(({ isCategory, bins, coarse }): Omit<Term, "prior"> => (isCategory ? bins : (coarse as Term)));
  const terms = mains.map((term) => ({
    ...term,
    seen: sumBy(term, members, term.values),
    slopes: new Float64Array(term.size),
  }));
  const prior = PRIOR * Math.max(1, sum(members) / sum(baseline));
  settleCells();
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (const { codes, size, values, seen, slopes } of terms) {
      const [due, curvature] = [new Float64Array(size), new Float64Array(size)];
      for (let row = 0; row < odds.length; row++) {
        const value = values ? values[row] : 1;
        due[codes[row]] += baseline[row] * odds[row] * value;
        curvature[codes[row]] += baseline[row] * odds[row] * value * value;
      }
      const steps = slopes.map((slope, j) => {
        const step = (seen[j] - due[j] - prior * slope) / (curvature[j] + prior);
        return Math.max(-LONGEST_STEP, Math.min(LONGEST_STEP, step));
      });
      for (let j = 0; j < size; j++) slopes[j] += steps[j];
      const factors = steps.map(Math.exp);
      if (values) for (let row = 0; row < odds.length; row++) odds[row] *= Math.exp(steps[codes[row]] * values[row]);
      else for (let row = 0; row < odds.length; row++) odds[row] *= factors[codes[row]];
      settleCells();
    }
  }
  return odds;
}

/** Takes the weight from the members who have no counterpart, and multiplies the baseline's by their odds. */
export function findCounterparts(design: FlexibleDesign, weights: Weights): Weights {
  const { baseline } = weights;
  const most = MOST_ODDS * Math.max(1, sum(weights.members) / sum(baseline));
  const members = weights.members.slice();
  for (const partition of [design.cells, ...design.rest.map(({ bins }) => bins)]) {
    const [own, others] = [sumBy(partition, weights.members), sumBy(partition, baseline)];
    const { codes } = partition;
    for (let row = 0; row < codes.length; row++) if (own[codes[row]] > most * others[codes[row]]) members[row] = 0;
  }
  for (const { beyond } of design.rest) for (const row of beyond) members[row] = 0;
  const odds = fitOdds(design, { members, baseline });
  const kept = design.rest.length > 0 ? members.map((weight, row) => (odds[row] > most ? 0 : weight)) : members;
  const last = sum(kept) < sum(members) ? fitOdds(design, { members: kept, baseline }) : odds;
  return { members: kept, baseline: times(baseline, last) };
}
