import { FairError, type Label } from "@fair/core";
import { checkOptions, is, type OptionRules, quote, quoteList } from "@fair/core/internal";
import type { Graph } from "@fair/graph";
import { costRule, type SinkhornOptions, sinkhornRules } from "../discrete/options.js";
import { type SequentialOptions, sequentialRules } from "../walk/problem.js";

/** How one group is mapped onto another: a variable at a time, or all at once by one of three optimal maps. */
export type TransportMethod = "sequential" | "gaussian" | "exact" | "sinkhorn";

/** The cost of moving one person onto another. Each holds the moved columns, as numbers or as the labels of levels. */
export type RowCost = (
  source: Readonly<Record<string, number | string>>,
  target: Readonly<Record<string, number | string>>,
) => number;

/** Who moves, to where, and how. */
export interface TransportOptions
  extends SequentialOptions,
    Pick<SinkhornOptions, "regularization" | "tolerance" | "maxIterations"> {
  /** The column that holds each person's group, or several columns whose combinations are the groups. */
  readonly protectedAttribute: string | readonly string[];
  /** The group that moves: one value for each protected column. */
  readonly from: Label | readonly Label[];
  /** The group that it moves to. */
  readonly to: Label | readonly Label[];
  /** Default: "sequential". */
  readonly method?: TransportMethod;
  /** The causal graph. The descendants of the protected attribute move, and no other column does. */
  readonly graph?: Graph;
  /**
   * In place of a graph, the columns that move. The sequential method takes them in this order, each given all
   * before it. With neither, the other methods move every column that has no other role.
   */
  readonly columns?: readonly string[];
  /** A column that never moves, even if it is in the graph. */
  readonly outcome?: string;
  /**
   * Exact and Sinkhorn: the cost of a pair. Default: "squared-euclidean", in which unequal categories are 1 apart.
   * Under "gower", many pairings cost the same, so twins need not keep people's order.
   */
  readonly cost?: "squared-euclidean" | "gower" | RowCost;
  /**
   * Exact and Sinkhorn: measure squared Euclidean cost in each column's standard deviations, not its own units.
   * Default: true if a column is nominal, since it has no units, and for Sinkhorn, whose blur would otherwise wipe
   * out columns with small units; else false.
   */
  readonly standardize?: boolean;
}

const METHODS: readonly TransportMethod[] = ["sequential", "gaussian", "exact", "sinkhorn"];
const groupRule = is.required({ ...is.either(is.label, is.list), expected: "a group of the protected attribute" });

export const isMethod: (value: unknown) => boolean = is.oneOf(...METHODS).accepts;

const rules: OptionRules<TransportOptions> = {
  ...sequentialRules,
  protectedAttribute: is.required(is.either(is.text, is.texts)),
  from: groupRule,
  to: groupRule,
  method: is.oneOf(...METHODS),
  graph: { ...is.object, expected: 'a graph, such as parseGraph("a -> b")' },
  columns: is.texts,
  outcome: is.text,
  cost: costRule,
  standardize: is.boolean,
  regularization: sinkhornRules.regularization,
  tolerance: sinkhornRules.tolerance,
  maxIterations: sinkhornRules.maxIterations,
};

/** The options that only some methods read. */
const READ_BY: readonly (readonly [readonly (keyof TransportOptions)[], readonly TransportMethod[]])[] = [
  [["learner", "learners", "categories", "rules", "derive"], ["sequential"]],
  [
    ["cost", "standardize", "maxIterations"],
    ["exact", "sinkhorn"],
  ],
  [["regularization", "tolerance"], ["sinkhorn"]],
];

function checkColumnList({ graph, columns, protectedAttribute }: TransportOptions): void {
  if (!columns) return;
  if (graph) throw new FairError("invalid-option", 'Give "graph" or "columns", not both.');
  const names = [protectedAttribute, columns].flat();
  const repeated = names.find((name, i) => names.indexOf(name) < i);
  if (repeated === undefined) return;
  const message = `${quote(repeated)} is named twice among the protected attribute and "columns". Name it once.`;
  throw new FairError("invalid-option", message, { column: repeated });
}

/** Checks the options, and refuses any that the method would ignore. Gives the method. */
export function checkTransportOptions(options: TransportOptions): TransportMethod {
  checkOptions("transport", options, rules);
  const { method = "sequential" } = options;
  for (const [keys, methods] of READ_BY) {
    const stray = keys.find((key) => options[key] !== undefined);
    if (stray === undefined || methods.includes(method)) continue;
    const message = `The option ${quote(stray)} has no effect on the method ${quote(method)}, only on ${quoteList(methods)}. Leave it out, or change the method.`;
    throw new FairError("invalid-option", message);
  }
  checkColumnList(options);
  return method;
}
