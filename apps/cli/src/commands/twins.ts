import { adapt, type Twin } from "@fair/adapt";
import { cellText, textTable } from "@fair/core/internal";
import { readData } from "../files/tables.js";
import type { Session } from "../options/command.js";
import { printResult } from "../terminal/results.js";
import { type AdaptSettings, adaptOptions, pick } from "./library-options.js";

const PEOPLE_BY_DEFAULT = 5;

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

export async function runTwins(session: Session<AdaptSettings>): Promise<void> {
  const { settings } = session;
  const options = await adaptOptions(session);
  const { table } = await readData(session, settings.data);
  const test = settings.test === undefined ? undefined : (await readData(session, settings.test)).table;
  const fit = await adapt(table, { ...options, test });
  const { baseline, warnings } = fit.summary;
  const isBarycenter = fit.summary.target === "barycenter";
  const set = test ? "test" : "training";
  const firstToMove = (): number[] => {
    const moved = fit.twins({ set, columns: [] }).filter(({ group }) => isBarycenter || group !== baseline);
    return moved.slice(0, PEOPLE_BY_DEFAULT).map(({ row }) => row);
  };
  const rows = settings.rows ?? (settings.ids ? undefined : firstToMove());
  const result = { baseline, twins: fit.twins({ ...pick(settings, "ids", "columns"), rows, set }), warnings };
  await printResult(session, result, [
    isBarycenter ? "Twins in the barycenter" : `Twins in the baseline ${baseline}`,
    ...result.twins.flatMap(describe),
  ]);
}
