import { adapt, findTwins, type Twin } from "@fair/adapt";
import { loadAnyModel } from "@fair/adapt/internal";
import { FairError, type Warning } from "@fair/core";
import { cellText, textTable } from "@fair/core/internal";
import { readData, readTest } from "../files/tables.js";
import { requireWith, type Session } from "../options/command.js";
import { flagName, type Key, type Settings } from "../options/flags.js";
import { printResult } from "../terminal/results.js";
import { type AdaptSettings, adaptOptions, pick } from "./library-options.js";
import { readModel } from "./saved-model.js";

const PEOPLE_BY_DEFAULT = 5;
// biome-ignore format: a plain list
const FIT_ONLY: readonly Key[] = [
  "graph", "tiers", "order", "protectedAttribute", "baseline", "bands", "target", "outcome", "positive", "resolving", "fairEdges",
  "spurious", "siblings", "weights", "counts", "kinds", "levels", "rules", "derive", "learnerOptions", "learners",
  "categories", "seed", "test",
];

function show(cell: unknown): string {
  return cell === null || cell === undefined ? "" : cellText(cell);
}

function describe({ row, id, group, variables }: Twin): string[] {
  const cells = variables.map(({ name, observed, twin, rank, outside }) => [
    name,
    show(observed),
    show(twin),
    rank?.toFixed(2) ?? "",
    outside ? "outside the training range" : "",
  ]);
  const person = `Row ${row}${id === undefined ? "" : `, ID ${show(id)}`} (${group})`;
  return ["", person, ...textTable([["variable", "observed", "twin", "rank"], ...cells])];
}

interface Shown {
  /** The group that twins are in, or that lends its label to a barycenter. */
  readonly baseline: string;
  readonly isBarycenter: boolean;
  readonly twins: Twin[];
  readonly warnings: readonly Warning[];
}

async function fitTwins(session: Session<AdaptSettings>): Promise<Shown> {
  const { settings } = session;
  requireWith(session.typed, "model", "unseen");
  if (!settings.protectedAttribute?.length) {
    throw new FairError(
      "missing-option",
      "fair twins needs --protected (the column that holds the groups), or --model.",
    );
  }
  const options = await adaptOptions(session);
  const { table } = await readData(session, settings.data);
  const test = (await readTest(session))?.table;
  const fit = await adapt(table, { ...options, test });
  const { baseline, warnings } = fit.summary;
  const isBarycenter = fit.summary.target === "barycenter";
  const set = test ? "test" : "training";
  const rows = await rowsToShow(settings, () => fit.twins({ set, columns: [] }), isBarycenter ? undefined : baseline);
  return { baseline, isBarycenter, twins: fit.twins({ ...pick(settings, "ids", "columns"), rows, set }), warnings };
}

async function servedTwins(session: Session<AdaptSettings>, path: string): Promise<Shown> {
  const { settings, typed } = session;
  const stray = (Object.keys(typed) as Key[]).find((key) => FIT_ONLY.includes(key));
  if (stray)
    throw new FairError("invalid-option", `${flagName(stray)} belongs to a fit, and --model is already fitted.`);
  const { model: bytes, learners } = await readModel(path, settings.learner === undefined ? [] : [settings.learner]);
  const { table } = await readData(session, settings.data);
  const model = loadAnyModel(bytes, learners);
  const { summary } = model;
  const baseline = "method" in summary ? summary.to : summary.baseline;
  const isBarycenter = !("method" in summary) && summary.target === "barycenter";
  const options = { model, ...pick(settings, "id", "missing", "unseen", "drawSeed", "strength") };
  const everyone = async (): Promise<Twin[]> =>
    (await findTwins(table, { ...options, columns: [] })).filter(
      ({ group }) => !("method" in summary) || group === summary.from,
    );
  const rows = await rowsToShow(settings, everyone, isBarycenter ? undefined : baseline);
  const twins = await findTwins(table, { ...options, ...pick(settings, "ids", "columns"), rows });
  return { baseline, isBarycenter, twins, warnings: [] };
}

async function rowsToShow(
  { rows, ids }: Settings,
  everyone: () => Twin[] | Promise<Twin[]>,
  resting?: string,
): Promise<number[] | undefined> {
  if (rows || ids) return rows;
  const moved = (await everyone()).filter(({ group }) => group !== resting);
  return moved.slice(0, PEOPLE_BY_DEFAULT).map(({ row }) => row);
}

export async function runTwins(session: Session<AdaptSettings>): Promise<void> {
  const { model, graph, order } = session.settings;
  // A config file that is shared by adapt and apply has both a graph and a model.
  const isServed = model !== undefined && (session.typed.model !== undefined || (graph ?? order) === undefined);
  const { isBarycenter, ...result } = isServed ? await servedTwins(session, model) : await fitTwins(session);
  await printResult(session, result, [
    isBarycenter ? "Twins in the barycenter" : `Twins in the baseline ${result.baseline}`,
    ...result.twins.flatMap(describe),
  ]);
}
