import { FairError, type RunOptions } from "@fair/core";
import { checkOptions, is, type OptionRules, quote } from "@fair/core/internal";
import { type Graph, isGraph } from "@fair/graph";

/** What to explain, and in which order. Give `score` or `scoreRows`, and `graph` or `columns`. */
export interface ExplainOptions<Row = Record<string, unknown>> extends Omit<RunOptions, "threads"> {
  /** The column or columns that hold the group. They change first, in one step. */
  readonly protectedAttribute: string | readonly string[];
  /** Scores one row, whose cells are as the data holds them. */
  readonly score?: (row: Row) => number | Promise<number>;
  /** Scores many rows in one call, for a model that works in batches. */
  readonly scoreRows?: (rows: Row[]) => ArrayLike<number> | Promise<ArrayLike<number>>;
  /** A graph, whose descendants of the protected attribute, and any other variable that moved, change in causal order. */
  readonly graph?: Graph;
  /** The columns in the order in which they change. Every column that moved must be among them. */
  readonly columns?: readonly string[];
  /** A column that stays as observed and gets no step, even if the twins have another value in it. */
  readonly outcome?: string;
  /** A column of weights for the means of groups. */
  readonly weights?: string;
  /** The indices of original rows that have no twin: the `dropped` of the result that made the twins. */
  readonly dropped?: readonly number[];
}

const rules: OptionRules<ExplainOptions> = {
  protectedAttribute: is.required(is.either(is.text, is.texts)),
  score: is.function,
  scoreRows: is.function,
  graph: { expected: 'a graph, such as parseGraph("a -> b")', accepts: isGraph },
  columns: is.texts,
  outcome: is.text,
  weights: is.text,
  dropped: is.list,
  onProgress: is.function,
  signal: is.object,
};

export function checkExplainOptions(options: ExplainOptions): void {
  checkOptions("explainScore", options, rules);
  for (const [first, second] of [
    ["score", "scoreRows"],
    ["graph", "columns"],
  ] as const) {
    if (!options[first] !== !options[second]) continue;
    const code = options[first] ? "invalid-option" : "missing-option";
    throw new FairError(code, `explainScore needs exactly one of the options ${quote(first)} and ${quote(second)}.`);
  }
}
