import type { Clock } from "../data/dataset.ts";

/** What to predict, and how often to repeat it all. */
export interface Trial {
  readonly outcome: string;
  /** The level that counts as a yes, or the number from which a value does. */
  readonly yes: string | number;
  /** Set if that number is a date or a time. */
  readonly clock?: Clock;
  /** The chance from which the model says yes. Without one: "half", unless nearly everyone then gets one answer. */
  readonly cutoff?: "half" | "average";
  readonly replicates: number;
}

export const HELD_OUT = 0.3;

/** A model that gives its rarer answer to fewer than one in a hundred is at parity whatever it has learned. */
export function isOneSided(shareOfYeses: number): boolean {
  return Math.min(shareOfYeses, 1 - shareOfYeses) < 0.01;
}
