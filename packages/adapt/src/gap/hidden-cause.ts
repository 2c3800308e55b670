// Cinelli and Hazlett's (2020) robustness value and bounds, in the regression on the comparison's own terms.
import type { Comparison } from "./estimator/comparison.js";
import { designOf } from "./estimator/design.js";
import type { Estimate } from "./estimator/interval.js";
import { sumBy } from "./estimator/partition.js";
import { type Design, Regression } from "./estimator/regression.js";
import { dot, scaledTo, sum, times } from "./estimator/vectors.js";
import type { ControlStrength, HiddenCause } from "./results.js";

/** Below this share of the outcome's mean square, what is left of it is rounding. */
const NOTHING_LEFT = 1e-12;

/** The residual variances of membership given the controls, and of the outcome given both. */
interface Unexplained {
  readonly group: number;
  readonly outcome: number;
}

/** The share of both that explains a gap of this many `scale`s. */
function robustnessValue(size: number): number {
  return (Math.sqrt(size ** 4 + 4 * size ** 2) - size ** 2) / 2;
}

/** A control's shares are measured without the hidden cause, so a cause that is as strong may explain more of the rest. */
function boundOf(scale: number, { group, outcome }: Unexplained): number | null {
  if (group >= 0.5) return null;
  const ofGroup = group / (1 - group);
  const ofOutcome = Math.min(1, ((1 + ofGroup) / (1 - ofGroup)) * (outcome / (1 - outcome)));
  return scale * Math.sqrt((ofOutcome * ofGroup) / (1 - ofGroup));
}

/** `pause` is awaited before each control is left out. Null if the controls determine the outcome. */
export async function measureHiddenCause(
  { pair, design, members }: Comparison,
  outcome: Float64Array,
  { value, interval: [low, high] }: Estimate,
  names: readonly string[],
  pause: () => Promise<void>,
): Promise<Omit<HiddenCause, "statement"> | null> {
  const { isMember, counts } = pair;
  const inCells = sumBy(design.cells, members);
  const isCompared = isMember.map((own, row) => Number((own ? members[row] : inCells[design.cells.codes[row]]) > 0));
  const people = dot(isCompared, counts);
  const weights = scaledTo(people, times(isCompared, pair.weights));
  const unexplainedBy = (held: Design): Unexplained => {
    const regression = new Regression(held, weights);
    const [ofGroup, ofOutcome] = [isMember, outcome].map((target) => regression.residuals(target));
    const product = (a: Float64Array, b: Float64Array): number => dot(times(a, b), weights);
    const squares = product(ofGroup, ofGroup);
    // Per degree of freedom, or hundreds of levels would look strong by chance.
    const spare = people - regression.freedom;
    return {
      group: squares / spare,
      outcome: (product(ofOutcome, ofOutcome) - product(ofGroup, ofOutcome) ** 2 / squares) / (spare - 1),
    };
  };
  const left = unexplainedBy(design);
  const size = dot(times(outcome, outcome), weights) / sum(weights);
  if (!(left.outcome > NOTHING_LEFT * size && left.group > 0)) return null;
  const scale = Math.sqrt(left.outcome / left.group);
  const controls: ControlStrength[] = [];
  for (const [j, control] of names.entries()) {
    await pause();
    const others = pair.controls.toSpliced(j, 1);
    // Cells that were chosen anew could make up for the control, and hide its strength.
    const settled = others.filter((other) => !design.rest.includes(other));
    const without = unexplainedBy(designOf(others, pair, settled));
    const shareOf = (key: keyof Unexplained): number => Math.max(0, 1 - left[key] / without[key]);
    const shares = { outcome: shareOf("outcome"), group: shareOf("group") };
    controls.push({ control, ...shares, bound: boundOf(scale, shares) });
  }
  const toDoubt = robustnessValue(Math.max(0, low, -high) / scale);
  return { toErase: robustnessValue(value / scale), toDoubt, scale, controls };
}
