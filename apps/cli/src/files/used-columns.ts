// Only the columns that a run computes with are read as numbers. IDs and the rest come out as they went in.
import { type AdaptModel, loadModel } from "@fair/adapt";
import { isFairError } from "@fair/core";
import { foldName } from "@fair/core/internal";
import type { Graph } from "@fair/graph";
import type { QuantileLearner } from "@fair/quantile";
import { loadTransport, type TransportModel } from "@fair/transport";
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

function summaryOf(model: Uint8Array, learners: readonly QuantileLearner[]): (AdaptModel | TransportModel)["summary"] {
  try {
    return loadModel(model, { learners }).summary;
  } catch (error) {
    if (isFairError(error) && error.code === "wrong-model-kind") return loadTransport(model, { learners }).summary;
    throw error;
  }
}

/** The model is opened only if a file has a column to ask about. */
export function usedByModel(model: Uint8Array, learners: readonly QuantileLearner[]): IsUsed {
  let isUsed: IsUsed | undefined;
  const find = (): IsUsed => {
    const { protectedAttribute, variables, rules = [], derived = [], counts } = summaryOf(model, learners);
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
