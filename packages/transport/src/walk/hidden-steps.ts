// The graph names columns. The walk also moves their states, and reads the rank of a banded number.
import type { Step } from "./mechanism/mechanism.js";
import { blanksOf, type Layout, rankName, stateName } from "./records/layout.js";

/** The steps with one for each state before its column's. A parent's state is given where its blanks do not show it. */
export function withHiddenSteps(layout: Layout, steps: readonly Step[]): Step[] {
  const banded = (layout.bands ?? []).map(({ name }) => name);
  const reading = ({ given, observed }: Step, variable: string, fewestTokens: number): Step => {
    const withStates = (names: readonly string[]): string[] =>
      names.flatMap((name) =>
        (blanksOf(layout, name)?.tokens.length ?? 0) < fewestTokens ? name : [stateName(name), name],
      );
    return {
      variable,
      given: [...withStates(given), ...banded.map(rankName)],
      observed: [...withStates(observed), ...banded.filter((name) => observed.includes(name)).map(rankName)],
    };
  };
  // A state gets its parents' states in any case, so that it can follow them exactly.
  return steps.flatMap((step) => [
    ...(blanksOf(layout, step.variable) ? [reading(step, stateName(step.variable), 1)] : []),
    reading(step, step.variable, 2),
  ]);
}
