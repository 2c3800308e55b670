// From a person's score to their twin's, one variable at a time.
import { getColumn, replaceCells } from "@fair/core/internal";
import { meanOver, type Study } from "@fair/metrics/internal";
import type { GroupPath } from "@fair/transport";
import type { Scoring, World } from "./scoring.js";
import type { Served } from "./served.js";

export interface Reasons {
  /** Each person's change in score at each step. A person's steps add up to the whole change. */
  readonly shares: readonly { readonly variable: string; readonly changes: Float64Array }[];
  /** The mean path of each group in which any step changes a score. */
  readonly groups: GroupPath[];
}

/** The protected columns together, and then each variable that moves, in causal order. */
function stepsOf({ model, moved }: Served): (readonly string[])[] {
  const { protectedAttribute } = model.summary;
  const variables = moved.slice(protectedAttribute.length);
  return [protectedAttribute, ...variables.map((name) => [name])];
}

/** Sends the steps to be scored. The result is whole once `scoring` has been flushed. */
export async function addReasons(served: Served, scoring: Scoring, twins: World, study: Study): Promise<Reasons> {
  const steps = stepsOf(served);
  const shares = steps.map((names) => ({
    variable: names.join(" & "),
    changes: new Float64Array(study.scores.length),
  }));
  const groups: GroupPath[] = [];
  let [world, before] = [scoring.people, study.scores];
  for (const [k, names] of steps.entries()) {
    const isLast = k === steps.length - 1;
    const table = replaceCells(world.table, new Map(names.map((name) => [name, getColumn(twins.table, name).cells])));
    world = await scoring.add(table, isLast ? twins : world, ({ outputs }) => {
      const after = study.scale.read("scores", outputs);
      shares[k].changes.set(after.map((score, row) => score - before[row]));
      before = after;
      if (isLast) groups.push(...meanPaths(study, shares));
    });
  }
  return { shares, groups };
}

function meanPaths({ groups, weights, scores }: Study, shares: Reasons["shares"]): GroupPath[] {
  const affected = groups.filter(({ rows }) => shares.some(({ changes }) => rows.some((row) => changes[row] !== 0)));
  return affected.map(({ label, rows }) => {
    const before = meanOver(rows, weights, scores);
    let score = before;
    const steps = shares.map(({ variable, changes }) => {
      const change = meanOver(rows, weights, changes);
      score += change;
      return { variable, score, change };
    });
    return { group: label, rows: rows.length, before, after: score, total: score - before, steps };
  });
}
