// From a run's settings to the options that the libraries take.
import type { AdaptOptions } from "@fair/adapt";
import { FairError, isFairError, type KindDeclaration, type Label, type RunOptions } from "@fair/core";
import { type Graph, graphFromOrder, graphFromTiers, parseGraph } from "@fair/graph";
import { formatOf } from "@fair/io";
import { readText } from "../files/inputs.js";
import { inFile } from "../files/tables.js";
import type { Session } from "../options/command.js";
import { flagName, GRAPH_KEYS, type Settings, type SettingsWith } from "../options/flags.js";
import { splitNames } from "../options/names.js";
import { progressBar } from "../terminal/progress-bar.js";
import { chosenLearners } from "./learners.js";

export type AdaptSettings = SettingsWith<"data" | "protectedAttribute">;

/** The named settings that are present. */
export function pick<Given extends object, Name extends keyof Given>(
  settings: Given,
  ...keys: Name[]
): Pick<Given, Name> {
  const present = keys.filter((key) => settings[key] !== undefined);
  return Object.fromEntries(present.map((key) => [key, settings[key]])) as Pick<Given, Name>;
}

export async function readGraph(settings: Settings): Promise<Graph> {
  const { graph, tiers, order, resolving } = settings;
  const [first, second] = GRAPH_KEYS.filter((key) => settings[key] !== undefined).map(flagName);
  if (second) throw new FairError("invalid-option", `Give ${first} or ${second}, not both.`);
  if (tiers) return graphFromTiers(tiers, { hiddenCauses: true, resolving });
  if (order) return graphFromOrder(order);
  if (graph === undefined) {
    throw new FairError(
      "missing-option",
      'A causal graph is needed. Say what comes before what, as in --tiers "sex,age; education; pay", or give --graph FILE.',
    );
  }
  // Words and commas are a valid graph, of many variables and no edges.
  if ((formatOf(graph) ?? "json") !== "json") {
    const message = `The graph ${JSON.stringify(graph)} is named like a table. A graph is DAGitty, DOT or JSON text, as in "a -> b; b -> c".`;
    throw new FairError("invalid-graph", message);
  }
  const text = await readText(graph, "graph");
  try {
    return parseGraph(text);
  } catch (error) {
    throw isFairError(error) ? inFile(error, graph) : error;
  }
}

/** With one protected column a comma belongs to the label, as in "White, non-Hispanic". */
export function groupName(values: readonly Label[], columns: readonly string[]): Label | Label[] {
  if (values.length > 1) return [...values];
  return columns.length > 1 ? splitNames(String(values[0])) : values[0];
}

export function declaredKinds({ kinds = {}, levels = {} }: Settings): Record<string, KindDeclaration> {
  const declared = new Map(Object.entries(kinds));
  for (const [name, inOrder] of Object.entries(levels)) {
    const kind = declared.get(name);
    declared.set(name, { ...(typeof kind === "string" ? { kind } : kind), levels: inOrder });
  }
  return Object.fromEntries(declared);
}

export function runOptions(session: Session): RunOptions {
  const { threads, quiet } = session.settings;
  return { threads, signal: session.signal, onProgress: quiet ? undefined : progressBar(session) };
}

/** What every fit takes, whatever its method. */
export async function fitOptions(
  session: Session,
): Promise<Omit<AdaptOptions, "graph" | "protectedAttribute" | "baseline">> {
  const { settings } = session;
  return {
    ...pick(
      settings,
      "id",
      "weights",
      "counts",
      "missing",
      "rules",
      "derive",
      "strength",
      "categories",
      "seed",
      "drawSeed",
    ),
    kinds: declaredKinds(settings),
    ...(await chosenLearners(settings)),
    ...runOptions(session),
  };
}

export async function adaptOptions(session: Session<AdaptSettings>): Promise<AdaptOptions> {
  const { settings } = session;
  if (!settings.baseline?.length && settings.target !== "barycenter") {
    const message =
      "A target is needed. Give --baseline VALUE, the group that everyone is adapted to, or --target barycenter.";
    throw new FairError("missing-option", message);
  }
  return {
    ...pick(
      settings,
      "protectedAttribute",
      "bands",
      "target",
      "outcome",
      "positive",
      "resolving",
      "fairEdges",
      "spurious",
      "siblings",
    ),
    graph: await readGraph(settings),
    baseline: settings.baseline?.length ? groupName(settings.baseline, settings.protectedAttribute) : undefined,
    ...(await fitOptions(session)),
  };
}
