import type { Data, Label } from "@fair/core";
import { bandsRule, is, type OptionRules } from "@fair/core/internal";
import type { Graph } from "@fair/graph";
import { type SequentialOptions, sequentialRules } from "@fair/transport/internal";
import type { SensitivityOptions } from "./sensitivity/options.js";

/** How sure the parts of a gap are made. */
export interface DecomposeOptions {
  /** The bootstrap replicates behind each interval, each a refit; 0 gives no intervals. Default: 50. */
  readonly replicates?: number;
  /** The level of the intervals. Default: 0.95. */
  readonly level?: number;
}

/** What to adapt, towards whom, and how. */
export interface AdaptOptions<Test extends Data = Data> extends SequentialOptions {
  /** The causal graph. Every one of its variables must be a column; other columns pass through. `tiers` may stand for it. */
  readonly graph: Graph;
  /** The column that holds each person's group, or several columns whose combinations are the groups. */
  readonly protectedAttribute: string | readonly string[];
  /**
   * The group that everyone is adapted to: one value for each protected column. A barycenter needs none; there it only
   * names the group that gaps are measured from, and whose label all twins carry. Default: the largest.
   */
  readonly baseline?: Label | readonly Label[];
  /**
   * Rising cuts that turn a protected number into groups, as in `{ age: [25, 40, 60] }`. The baseline is then a band's
   * label or any number in it, and a twin gets the number of the same rank in that band.
   */
  readonly bands?: Readonly<Record<string, readonly number[]>>;
  /** Where people move: to the "baseline" (the default), or all to the "barycenter", the weighted middle of the groups. */
  readonly target?: "baseline" | "barycenter";
  /** The variable whose gap is reported. New rows need not have it. */
  readonly outcome?: string;
  /** The level of the outcome whose share is compared. Default: 1 or true, and otherwise every level. */
  readonly positive?: Label;
  /** Variables on which the attribute's effect is accepted. They stay as observed. */
  readonly resolving?: readonly string[];
  /** Edges along which the effect is accepted, as "a->b" or `["a", "b"]`. */
  readonly fairEdges?: readonly (string | readonly [string, string])[];
  /** "keep" (the default) leaves the part of the gap that confounders explain; "remove" moves the confounders too. */
  readonly spurious?: "keep" | "remove";
  /**
   * Where moved variables depend on each other beyond the graph: "data" (the default) ranks the later on the earlier
   * too, so that twins keep the link; "graph" follows the graph to the letter, and warns.
   */
  readonly siblings?: "data" | "graph";
  /** Rows without an outcome, which help to fit the other variables and come back adapted. */
  readonly test?: Test;
  /** Splits the outcome's gap into direct, indirect, allowed, spurious and unremoved parts, in `summary.decomposition`. */
  readonly decompose?: boolean | DecomposeOptions;
  /** Measures how far the groups still differ: in each adapted variable (`summary.balance`), and in all (`summary.detection`). */
  readonly balance?: boolean;
  /** Tries other graphs, weaker ranks, a hidden cause and another seed, and says what changes, in `summary.sensitivity`. */
  readonly sensitivity?: boolean | SensitivityOptions;
}

export const adaptRules: OptionRules<AdaptOptions> = {
  ...sequentialRules,
  graph: is.required({ ...is.object, expected: 'a graph, such as parseGraph("a -> b")' }),
  protectedAttribute: is.required(is.either(is.text, is.texts)),
  baseline: { ...is.either(is.label, is.list), expected: "the group that everyone is adapted to" },
  bands: bandsRule,
  target: is.oneOf("baseline", "barycenter"),
  outcome: is.text,
  positive: is.label,
  resolving: is.texts,
  fairEdges: is.list,
  spurious: is.oneOf("keep", "remove"),
  siblings: is.oneOf("data", "graph"),
  test: is.object,
  decompose: is.either(is.boolean, is.object),
  balance: is.boolean,
  sensitivity: is.either(is.boolean, is.object),
};
