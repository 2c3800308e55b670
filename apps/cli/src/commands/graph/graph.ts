import { extname } from "node:path";
import { FairError } from "@fair/core";
import { type Graph, toDagitty, toDot } from "@fair/graph";
import { withRunOutputs } from "../../files/outputs.js";
import { requireWith, type Session } from "../../options/command.js";
import type { Settings } from "../../options/flags.js";
import { PIPE } from "../../options/values.js";
import { printResult, printSummary } from "../../terminal/results.js";
import { jsonText } from "../../terminal/terminal.js";
import { readGraph } from "../library-options.js";
import { describeFindings } from "./describe.js";
import { examine, type Findings } from "./findings.js";

const BY_EXTENSION: Record<string, Settings["graphFormat"]> = { ".dot": "dot", ".gv": "dot", ".json": "json" };
/** More would hide the graph. The text lists them all. */
const MISSING_EDGES_DRAWN = 10;

function convert(
  graph: Graph,
  { out = PIPE, graphFormat = BY_EXTENSION[extname(out).toLowerCase()] }: Settings,
): string {
  if (graphFormat === "json") return jsonText(graph);
  return `${(graphFormat === "dot" ? toDot(graph) : toDagitty(graph)).trimEnd()}\n`;
}

async function draw({ graph, walk, check }: Findings, settings: Settings): Promise<string> {
  const { protectedAttribute = [], resolving = [], outcome } = settings;
  const plan = walk?.ok ? walk : undefined;
  const variables = [
    ...protectedAttribute.map((name) => ({ name, role: "protected" as const })),
    ...resolving.map((name) => ({ name, role: "resolving" as const })),
    ...(plan?.steps ?? []).map(({ variable }) => ({ name: variable, role: "adapted" as const })),
  ];
  const { plotGraph } = await import("@fair/plot");
  return plotGraph(
    { graph, variables, outcome, fairEdges: plan?.fairEdges },
    {
      highlight: walk?.ok === false ? walk.path : undefined,
      missingEdges: check?.missingEdges.slice(0, MISSING_EDGES_DRAWN),
    },
  );
}

export async function runGraph(session: Session): Promise<void> {
  const { settings } = session;
  requireWith(settings, "protectedAttribute", "resolving", "fairEdges", "spurious", "outcome");
  for (const needed of ["tiers", "data"] as const) {
    requireWith(
      { ...session.typed, [needed]: settings[needed] },
      needed,
      "requiredEdges",
      "forbiddenEdges",
      "replicates",
    );
  }
  const given = await readGraph(settings);
  // A learned graph is the product, so it is written in any case.
  const isLearned = settings.tiers !== undefined && settings.data !== undefined;
  const isPiped = settings.graphFormat !== undefined || (isLearned && !settings.json && settings.figure !== PIPE);
  const converted = settings.out ?? (isPiped && PIPE);
  const print = converted === PIPE || settings.figure === PIPE ? printSummary : printResult;
  const [found] = await withRunOutputs(
    session,
    async (open) => {
      const out = converted && (await open(converted));
      const figure = settings.figure && (await open(settings.figure));
      const [found, graph] = await examine(session, given);
      if (figure) await figure.write(await draw(found, settings));
      if (out) await out.write(convert(graph, settings));
      return [found, graph] as const;
    },
    ([found, graph]) => print(session, found, describeFindings(graph, found)),
  );
  if (found.walk?.ok === false) throw new FairError(found.walk.code, found.walk.message);
}
