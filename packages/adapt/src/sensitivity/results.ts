import type { GapPart } from "../decomposition/decompose.js";

/** One gap under one scenario. */
export interface ScenarioGap {
  /** The level whose share is compared, when the outcome is not compared by its mean. */
  readonly level?: string;
  /** How much of the gap adaptation removes: the effect that counts as unfair. */
  readonly removed: number;
  /** The gap that is left. */
  readonly after: number;
  /** The parts of the whole gap, with those of all mediators added up. */
  readonly parts: Readonly<Partial<Record<GapPart["kind"], number>>>;
  /**
   * For a hidden cause: the recorded cause that it is as strong as; the most that it could then add, which is null if
   * nothing bounds that; and the share of what is left of both group and outcome that would erase the direct effect.
   */
  readonly hiddenCause?: { readonly control: string; readonly bound: number | null; readonly toErase: number };
}

/** How far the twins under a scenario lie from the same people's twins as assumed, in one variable. */
export interface VariableShift {
  /** The variable. */
  readonly name: string;
  /** The share of people whose twin has another value. */
  readonly changed: number;
  /** For a number, the root mean square of the change, in its own units. */
  readonly change?: number;
  /** That change in standard deviations. For any kind of variable, a random other person's value is about 1.4 away. */
  readonly shift: number;
}

/** What a scorer decides for one group's twins. */
export interface ScenarioDecisions {
  /** The share of twins with the favorable decision, less that of the people themselves. */
  readonly gain: number;
  /** The share of people whose twin gets another decision than they do. */
  readonly flipped: number;
  /** The share of people whose twin gets another decision than their twin as assumed. */
  readonly changed: number;
}

/** One group under one scenario. */
export interface ScenarioGroup {
  /** The group's label. */
  readonly group: string;
  /** Its gaps. An outcome of two levels has only that of the second, since the other is its opposite. */
  readonly gaps: readonly ScenarioGap[];
  /** The root mean square of `shift` over the variables that ever move. A hidden cause gives no twins. */
  readonly shift?: number;
  /** Each of those variables. */
  readonly variables?: readonly VariableShift[];
  /** With a scorer. */
  readonly decisions?: ScenarioDecisions;
}

/** One way to be wrong: a row of the table. */
export interface Scenario {
  /** What it doubts. The first scenario doubts "nothing", and is the fit itself. */
  readonly doubts: "nothing" | "seed" | "graph" | "order" | "ranks" | "hidden-cause";
  /** Its name, which no other has. */
  readonly name: string;
  /** What its name leaves unsaid, such as the order that was tried. */
  readonly note?: string;
  /** For ranks: the correlation between a person's and their twin's. */
  readonly rankCorrelation?: number;
  /** Why it has no figures, as when the walk refuses its graph. No conclusion was tried against it. */
  readonly skipped?: string;
  /** Its figures, for each group that moves. */
  readonly groups: readonly ScenarioGroup[];
}

/** What the fit says of one group, and whether every scenario agrees. */
export interface Conclusion {
  /** The figure that it is about. */
  readonly about: "removed" | "direct" | "decisions";
  /** The group's label. */
  readonly group: string;
  /** The level whose share is compared, if any. */
  readonly level?: string;
  /** The conclusion, as a sentence. */
  readonly statement: string;
  /** Whether it held in every scenario that has the figure. */
  readonly held: boolean;
  /** The names of the scenarios in which it did not. */
  readonly brokenBy: readonly string[];
}

/** What if the assumptions are wrong? */
export interface Sensitivity {
  /** The rows of the table. */
  readonly scenarios: readonly Scenario[];
  /** The conclusions, those that held first. */
  readonly conclusions: readonly Conclusion[];
  /** The name of the scenario that changed each thing most. It is absent if none did so by more than chance. */
  readonly matteredMost: { readonly gap?: string; readonly twins?: string; readonly decisions?: string };
  /** With a scorer: the favorable decision, and the share of moved people whose twin gets one decision throughout. */
  readonly decisions?: { readonly favorable: string; readonly steady: number };
}
