import type { Label } from "@fair/core";
import { type Mechanism, type Moves, type Records, type Step, valuesOf, type Walk } from "@fair/transport/internal";
import { groupMeans, outcomeMeasures } from "../gaps.js";

/** A world in which one more mechanism is the baseline's. */
export interface Stage {
  readonly kind: "direct" | "indirect" | "allowed";
  /** The variables whose mechanism this stage switches. */
  readonly variables: readonly string[];
  readonly steps: readonly Step[];
}

function walkOfStage(walk: Walk, { steps }: Stage): Walk {
  const mechanisms = steps.map(({ variable, observed }) => ({
    ...(walk.mechanisms.find((mechanism) => mechanism.variable === variable) as Mechanism),
    observed,
  }));
  return { ...walk, mechanisms };
}

/**
 * For each gap, in the order of `measureGaps`: how far each stage moves the group's mean outcome, and then what is
 * left of the gap. `move` gives the twins of `records` under a walk.
 */
export function measureParts(
  walk: Walk,
  records: Records,
  stages: readonly Stage[],
  positive: Label | undefined,
  move: (walk: Walk) => Moves,
): number[][] {
  const { layout } = walk;
  const outcome = layout.outcome as string;
  const observed = valuesOf(records, outcome);
  const worlds = [observed, ...stages.map((stage) => move(walkOfStage(walk, stage)).values.get(outcome) ?? observed)];
  const means = outcomeMeasures(layout, positive).map((measure) =>
    worlds.map((values) => groupMeans(layout, records, values, measure)),
  );
  const others = [...layout.groups.keys()].filter((group) => group !== layout.target);
  return others.flatMap((group) =>
    means.map((byWorld) => {
      const path = [...byWorld.map((mean) => mean[group]), byWorld[0][layout.target]];
      return path.slice(1).map((mean, i) => mean - path[i]);
    }),
  );
}
