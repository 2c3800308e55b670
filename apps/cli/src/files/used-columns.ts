// Only the columns that a run computes with are read as numbers. IDs and the rest come out as they went in.
import { loadAnyModel } from "@fair/adapt/internal";
import { foldName } from "@fair/core/internal";
import type { Graph } from "@fair/graph";
import type { AnyQuantileLearner } from "@fair/quantile";
import type { Settings } from "../options/flags.js";

/** Whether a run reads the column with this header. */
export type IsUsed = (header: string) => boolean;

function among(names: readonly (string | undefined)[], texts: readonly string[] = []): IsUsed {
  const folded = new Set(names.flatMap((name) => (name === undefined ? [] : foldName(name))));
  const isIn = (text: string, name: string): boolean =>
    new RegExp(`(?<![\\p{L}\\d_])${name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")}(?![\\p{L}\\d_])`, "iu").test(text);
  return (header) => folded.has(foldName(header)) || (header !== "" && texts.some((text) => isIn(text, header)));
}

/** With neither a graph nor a list of columns, transport moves every column. */
export function usedInFit(settings: Settings, graph: Graph | undefined): IsUsed | undefined {
  const { protectedAttribute = [], columns, outcome, weights, counts, rules = [], derive = [] } = settings;
  const variables = graph?.nodes ?? columns;
  return variables && among([...variables, ...protectedAttribute, outcome, weights, counts], [...rules, ...derive]);
}

/** The model is opened only if a file has a column to ask about. */
export function usedByModel(model: Uint8Array, learners: readonly AnyQuantileLearner[]): IsUsed {
  let isUsed: IsUsed | undefined;
  const find = (): IsUsed => {
    const { protectedAttribute, variables, rules = [], derived = [], counts } = loadAnyModel(model, learners).summary;
    const modelled = variables.flatMap(({ name, given = [] }) => [name, ...given]);
    return among([
      ...protectedAttribute,
      ...modelled,
      ...[...rules, ...derived].flatMap(({ columns }) => columns),
      counts,
    ]);
  };
  return (header) => {
    isUsed ??= find();
    return isUsed(header);
  };
}

/** A scorer may compute with any column, but the ID that a model names is no number. */
export function usedInAudit(
  settings: Settings,
  model?: Uint8Array,
  learners: readonly AnyQuantileLearner[] = [],
): IsUsed {
  const { protectedAttribute = [], within = [], scores, twinScores, outcome, weights } = settings;
  if (scores !== undefined) return among([...protectedAttribute, ...within, scores, twinScores, outcome, weights]);
  const isId = among([model && loadAnyModel(model, learners).summary.id]);
  return (header) => !isId(header);
}
