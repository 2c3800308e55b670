import { deriveSeed, keyedUniform } from "@fair/core";
import { HELD_OUT } from "../setup/trial.ts";

/** The rows to test on: the same share of each group, rounded down, so that every group is also trained on. */
export function heldOut(rows: readonly number[], groups: readonly number[], seed: number): Set<number> {
  const key = deriveSeed(seed, "held out");
  const shuffled = rows.toSorted((a, b) => keyedUniform(key, a) - keyedUniform(key, b));
  const members = [...Map.groupBy(shuffled, (row) => groups[row]).values()];
  return new Set(members.flatMap((own) => own.slice(0, Math.floor(HELD_OUT * own.length))));
}
