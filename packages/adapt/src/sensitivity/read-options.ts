import { FairError, isFairError, type Table } from "@fair/core";
import { checkOptions, getColumn, is, type OptionRules, quote } from "@fair/core/internal";
import { checkWalk, type Graph, isGraph } from "@fair/graph";
import { groupMetricsRules } from "@fair/metrics/internal";
import type { AdaptOptions } from "../options.js";
import type { SensitivityOptions } from "./options.js";

const { favorable, threshold, top } = groupMetricsRules;
const rules: OptionRules<SensitivityOptions> = {
  ...{ favorable, threshold, top },
  otherGraphs: {
    expected: 'graphs by name, as in { "no direct effect": parseGraph(text) }',
    accepts: (value) =>
      is.object.accepts(value) && !Array.isArray(value) && Object.values(value as object).every(isGraph),
  },
  scorer: is.function,
};

/** Refuses a graph that cannot be of this table and these roles. */
function checkOtherGraphs(table: Table, options: AdaptOptions, graphs: Readonly<Record<string, Graph>>): void {
  const { protectedAttribute, outcome } = options;
  for (const [name, graph] of Object.entries(graphs)) {
    try {
      for (const node of graph.nodes) getColumn(table, node, "a variable of the graph");
      checkWalk(graph, { protectedAttribute, outcome });
    } catch (error) {
      if (!isFairError(error)) throw error;
      throw new FairError(error.code, `In the other graph ${quote(name)}: ${error.message}`, error.details);
    }
  }
}

/** Undefined when none was asked for. Whatever can be refused before fitting is. */
export function readSensitivityOptions(table: Table, options: AdaptOptions): SensitivityOptions | undefined {
  if (!options.sensitivity) return undefined;
  const settings = options.sensitivity === true ? {} : options.sensitivity;
  checkOptions('"sensitivity"', settings, rules);
  const stray = (["favorable", "threshold", "top"] as const).find((key) => settings[key] !== undefined);
  if (stray && !settings.scorer) throw new FairError("missing-option", `The option ${quote(stray)} needs "scorer".`);
  checkOtherGraphs(table, options, settings.otherGraphs ?? {});
  return settings;
}
