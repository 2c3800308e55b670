// A model that is fitted to one small group is too sure of itself, so people it has not seen get ranks too near to 0
// and 1. Where the target is skewed, that moves twins too far. Ranks are therefore drawn in until they are uniform.
import { deriveSeed } from "@fair/core";
import { logit, takeFeatures, takeValues, type View } from "@fair/quantile/internal";
import { rowsWhere } from "../records/records.js";
import { spreadOver } from "../records/rows.js";
import { conditionalOf } from "./conditional.js";
import type { VariableData } from "./fit-jobs.js";
import { lawOf } from "./law.js";
import { findRanks } from "./match-ranks.js";
import type { Mechanism } from "./mechanism.js";

/** The mean of the positive part of a uniform rank's log odds, and its standard deviation relative to that. */
const UNIFORM = { size: Math.LN2, spread: 1.56 };
/** The standard errors by which ranks must be too spread out. */
const LEAST_EXCESS = 1;
/** One stray value counts as no more than these log odds. */
const FARTHEST = 7;
/** With more rows than this, a model is hardly too sure, and they are enough to see it. */
const MOST_ROWS = 2000;

/** How many times too large the log odds of a group's out-of-sample ranks are, or else 1: below the median, and above. */
export function measureRankSpreads(
  mechanism: Mechanism,
  view: View,
  data: VariableData,
  group: number,
  seed: number,
): number[] {
  const members = rowsWhere(data.y.length, (row) => data.x.strata[row] === group);
  const rows = spreadOver(members, MOST_ROWS);
  const x = takeFeatures({ ...data.x, leaveOut: data.clusters }, rows);
  const ranks = findRanks({
    own: lawOf(mechanism, conditionalOf(mechanism, view, 0), x),
    values: takeValues(data.y, rows),
    keys: Float64Array.from(rows),
    stream: deriveSeed(seed, "rank spread"),
  });
  const weights = data.weights ? takeValues(data.weights, rows) : ranks.map(() => 1);
  const everyone = weights.reduce((sum, weight) => sum + weight, 0);
  return [-1, 1].map((side) => {
    const total = ranks.reduce(
      (sum, rank, i) => sum + weights[i] * Math.min(Math.max(0, side * logit(rank)), FARTHEST),
      0,
    );
    const spread = total / everyone / UNIFORM.size;
    return spread > 1 + (LEAST_EXCESS * UNIFORM.spread) / Math.sqrt(rows.length) ? spread : 1;
  });
}
