// Reads the table: which way each figure points and whether every scenario agrees, and which scenario changed most.
import { quote } from "@fair/core/internal";
import { measureName, signed } from "../gap-text.js";
import type { Figures } from "./figures.js";
import type { Conclusion, Scenario, ScenarioGap, ScenarioGroup, Sensitivity } from "./results.js";

/** A change within this many standard errors is chance. */
const CHANCE = 1.96;

/** The figures of a gap that conclusions are drawn from. A joint part is no direct one. */
const EFFECTS = {
  removed: (gap: ScenarioGap): number | undefined => gap.removed,
  direct: (gap: ScenarioGap): number | undefined => gap.parts.direct,
};
export type Effect = keyof typeof EFFECTS;

/** Half of the 95% interval of an effect in one of the assumed gaps. Undefined where it cannot be told. */
export type Margins = (gap: ScenarioGap, effect: Effect) => number | undefined;

interface Reading {
  readonly name: string;
  readonly value: number;
  /** Within this of 0, it points neither way. */
  readonly margin: number;
  /** How large it counts as, against the conclusion that there is none. Default: its size. */
  readonly reach?: number;
}

const groupIn = ({ groups }: Scenario, { group }: ScenarioGroup): ScenarioGroup | undefined =>
  groups.find((one) => one.group === group);

const gapIn = (group: ScenarioGroup | undefined, { level }: ScenarioGap): ScenarioGap | undefined =>
  group?.gaps.find((one) => one.level === level);

/** The first reading is the assumed one. `word` gets which way it points, and its size wherever it does. */
function judge(
  readings: readonly Reading[],
  format: (size: number) => string,
  word: (sign: number, size: string) => string,
): Pick<Conclusion, "statement" | "held" | "brokenBy"> {
  const [assumed] = readings;
  const sign = Math.abs(assumed.value) > assumed.margin ? Math.sign(assumed.value) : 0;
  const agrees = ({ value, margin, reach = Math.abs(value) }: Reading): boolean =>
    sign === 0 ? reach <= margin : sign * value > margin;
  const brokenBy = readings.filter((reading) => !agrees(reading)).map(({ name }) => name);
  const held = brokenBy.length === 0;
  const sizes = (held ? readings : readings.slice(0, 1)).map(({ value }) => Math.abs(value));
  const range = new Set([Math.min(...sizes), Math.max(...sizes)].map(format));
  const statement = `${word(sign, [...range].join(" to "))} (chance: up to ${format(assumed.margin)}).`;
  return { statement, held, brokenBy };
}

function aboutGaps(
  { scenarios, errors }: Figures,
  own: ScenarioGroup,
  outcome: string,
  marginOf: Margins,
): Conclusion[] {
  const { group } = own;
  return own.gaps.flatMap((gap) =>
    (["removed", "direct"] as const).flatMap((about) => {
      const margin = marginOf(gap, about);
      const assumed = EFFECTS[about](gap);
      if (assumed === undefined || margin === undefined) return [];
      const readings = scenarios.flatMap((scenario) => {
        const found = gapIn(groupIn(scenario, own), gap);
        const value = found && EFFECTS[about](found);
        if (!found || value === undefined) return [];
        // A hidden cause may conceal as much as it may add. Other draws alone make no effect.
        const concealed = found.hiddenCause?.bound === null ? Infinity : Math.abs(2 * assumed - value);
        const reach = found.hiddenCause ? concealed : Math.abs(value) - CHANCE * (errors.get(found) ?? 0);
        return [{ name: scenario.name, value, margin, reach }];
      });
      const effect = about === "direct" ? "direct effect" : "unfair effect";
      const subject = `${quote(outcome)} (${measureName(gap.level)}) for ${quote(group)}`;
      const verdict = judge(
        readings,
        (size) => signed(size).slice(1),
        (sign, size) =>
          sign === 0
            ? `No ${effect} on ${subject} stands out`
            : `The ${effect} ${sign > 0 ? "lowers" : "raises"} ${subject}, by ${size}`,
      );
      return [{ about, group, ...(gap.level !== undefined && { level: gap.level }), ...verdict }];
    }),
  );
}

function aboutDecisions({ scenarios, errors }: Figures, own: ScenarioGroup): Conclusion[] {
  if (!own.decisions) return [];
  const readings = scenarios.flatMap((scenario) => {
    const found = groupIn(scenario, own)?.decisions;
    return found ? [{ name: scenario.name, value: found.gain, margin: CHANCE * (errors.get(found) as number) }] : [];
  });
  const who = quote(own.group);
  const verdict = judge(
    readings,
    (size) => `${(100 * size).toFixed(1)} points`,
    (sign, size) =>
      sign === 0
        ? `No difference between the decisions for ${who} and for their twins stands out`
        : `The share of favorable decisions is ${sign > 0 ? "lower" : "higher"} for ${who} than for their twins, by ${size}`,
  );
  return [{ about: "decisions", group: own.group, ...verdict }];
}

export function drawConclusions(figures: Figures, outcome: string, marginOf: Margins): Conclusion[] {
  return figures.scenarios[0].groups
    .flatMap((group) => [...aboutGaps(figures, group, outcome, marginOf), ...aboutDecisions(figures, group)])
    .sort((a, b) => +b.held - +a.held);
}

/** Each scenario's changes count for what they exceed the seed's by, and each group for its share of the people. */
export function findWhatMattered({ scenarios, errors, shares }: Figures): Sensitivity["matteredMost"] {
  const [assumed, seed, ...doubts] = scenarios;
  type Excess = (group: ScenarioGroup, own: ScenarioGroup, floor: ScenarioGroup | undefined) => number;
  const most = (excess: Excess): string | undefined => {
    const sizes = doubts.map((scenario) =>
      assumed.groups.reduce((sum, own) => {
        const group = groupIn(scenario, own);
        return (
          sum + (shares.get(own.group) as number) * Math.max(0, group ? excess(group, own, groupIn(seed, own)) : 0)
        );
      }, 0),
    );
    const largest = Math.max(0, ...sizes);
    return largest > 0 ? doubts[sizes.indexOf(largest)].name : undefined;
  };
  const inGaps: Excess = (group, own, floor) => {
    const excesses = own.gaps.flatMap((gap) =>
      Object.values(EFFECTS).map((read) => {
        const [found, reseeded] = [gapIn(group, gap), gapIn(floor, gap)];
        const change = (other: ScenarioGap | undefined): number =>
          Math.abs(((other && read(other)) ?? Number.NaN) - (read(gap) ?? Number.NaN)) || 0;
        return change(found) - Math.max(change(reseeded), CHANCE * ((found && errors.get(found)) ?? 0));
      }),
    );
    return Math.max(0, ...excesses);
  };
  const found = {
    gap: most(inGaps),
    twins: most((group, _, floor) => (group.shift ?? 0) - (floor?.shift ?? 0)),
    decisions: most((group, _, floor) => (group.decisions?.changed ?? 0) - (floor?.decisions?.changed ?? 0)),
  };
  return Object.fromEntries(Object.entries(found).filter(([, name]) => name !== undefined));
}
