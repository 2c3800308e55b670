// What the figure and the tables share: a gap's rows, and the units that they are written in.
import { extent, type Format, formatFor } from "../drawing/numbers.js";
import type { AdjustedGapSummary, ComparedGroup, HeldEqual, WithInterval } from "./input.js";

export interface Step extends HeldEqual {
  readonly label: string;
}

export interface Units {
  readonly name: string;
  /** Turns a gap into those units. */
  readonly factor: number;
  readonly format: Format;
}

export function stepsOf({ raw, steps }: ComparedGroup): Step[] {
  return [
    { label: "Nothing (raw gap)", adjusted: raw, regression: null, withoutCounterpart: 0 },
    ...steps.map((step) => ({ ...step, label: `+ ${step.control}` })),
  ];
}

export function unitsOf({ outcome, positive, gaps }: AdjustedGapSummary): Units {
  const [name, factor] = positive === undefined ? [outcome, 1] : ["percentage points", 100];
  const [low, high] = extent(gaps.flatMap(({ raw }) => raw?.interval ?? []));
  const format = formatFor(factor * Math.max(-low, high));
  return { name, factor, format: (value) => format(factor * value) };
}

export function intervalText({ interval: [low, high] }: WithInterval, format: Format): string {
  return `${format(low)} to ${format(high)}`;
}

export const levelText = (level: number): string => `${Number((100 * level).toFixed(4))}%`;
