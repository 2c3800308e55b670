// The results that are drawn here, as far as this package reads them.
import { groupName } from "../drawing/group-name.js";

/** A measure, which is null where it is undefined. */
export interface Measured {
  /** The estimate. */
  readonly value: number | null;
  /** Its interval. */
  readonly interval?: readonly [number, number];
}

/** How far one group's mean outcome lies below the baseline's. */
export interface Gap {
  /** The group. */
  readonly group: string;
  /** The level whose share is compared, for an outcome with categories. */
  readonly level?: string;
  /** Baseline minus group, in the original data. */
  readonly before: number;
  /** Baseline minus group, in the adapted data. */
  readonly after: number;
}

/** One group's gap, split by the route it takes through the graph. */
export interface GapDecomposition {
  /** The group. */
  readonly group: string;
  /** The level whose share is compared, for an outcome with categories. */
  readonly level?: string;
  /** The whole gap, baseline minus group. */
  readonly total: number;
  /** The parts, which add up to the total. */
  readonly parts: readonly {
    /** The route: to the outcome itself, to it and its confounded mediators together, through a mediator, through a resolving variable, through confounders, or none of these. */
    readonly kind: "direct" | "joint" | "indirect" | "allowed" | "spurious" | "unremoved";
    /** The variables whose mechanism this part switches. */
    readonly variables: readonly string[];
    /** The size of the part. */
    readonly value: number;
    /** Its lower and upper bound. */
    readonly interval?: readonly [number, number];
  }[];
}

/** How far one group still differs from the baseline in one variable, beyond what the graph allows. */
export interface Balance {
  /** The variable. */
  readonly variable: string;
  /** The group. */
  readonly group: string;
  /** The distance, from 0 to 1, in the original data. */
  readonly before: number;
  /** The distance in the adapted data. */
  readonly after: number;
  /** The variables that the difference changes with, where that is what was found. */
  readonly unevenIn?: readonly string[];
  /** The p-value of the remaining difference. */
  readonly pValue: number;
  /** Whether the check passed. */
  readonly balanced: boolean;
  /** False when it passed, but the rows are too few to tell. */
  readonly conclusive?: boolean;
}

export function gapLabel({ group, level }: { group: string; level?: string }): string {
  return level === undefined ? groupName(group) : `${groupName(group)}: share of “${level}”`;
}

/** Keeps the largest items, in their order, and says so when some are left out. */
export function largest<Item>(
  items: readonly Item[],
  most: number,
  size: (item: Item) => number,
): { kept: Item[]; footnote: string } {
  const top = new Set(items.toSorted((a, b) => (size(b) || 0) - (size(a) || 0)).slice(0, most));
  const footnote = items.length > most ? `The ${most} largest of ${items.length} are shown.` : "";
  return { kept: items.filter((item) => top.has(item)), footnote };
}

/** Each group's largest gap by each measure of size, since a group that is left out looks unaffected, and then the largest of the rest. */
export function largestOfEachGroup<Item extends { readonly group: string }>(
  gaps: readonly Item[],
  most: number,
  measures: readonly ((gap: Item) => number)[],
): { kept: Item[]; footnote: string } {
  const rising = (some: typeof measures): Item[] => {
    const size = (gap: Item): number => Math.max(...some.map((measure) => Math.abs(measure(gap)) || 0));
    return gaps.toSorted((a, b) => size(a) - size(b));
  };
  const chosen = new Set(
    measures.flatMap((measure) => [...new Map(rising([measure]).map((gap) => [gap.group, gap])).values()]),
  );
  for (const gap of rising(measures).reverse()) if (chosen.size < most) chosen.add(gap);
  const footnote =
    chosen.size < gaps.length ? `Of ${gaps.length} gaps, ${chosen.size} are drawn, with each group's largest.` : "";
  return { kept: gaps.filter((gap) => chosen.has(gap)), footnote };
}
