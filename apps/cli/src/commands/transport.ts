import { plural, textTable } from "@fair/core/internal";
import { type TransportOptions, type TransportSummary, transport } from "@fair/transport";
import { openProduct, withRunOutputs } from "../files/outputs.js";
import { withOutsideColumn } from "../files/outside-column.js";
import { readData, writeData } from "../files/tables.js";
import type { Session } from "../options/command.js";
import type { SettingsWith } from "../options/flags.js";
import { figure } from "../terminal/figure.js";
import { printSummary } from "../terminal/results.js";
import { fitOptions, groupName, pick, readGraph } from "./library-options.js";

type TransportSession = Session<SettingsWith<"data" | "protectedAttribute" | "from" | "to">>;

async function transportOptions(session: TransportSession): Promise<TransportOptions> {
  const { settings } = session;
  return {
    ...pick(settings, "protectedAttribute", "method", "columns", "outcome"),
    ...pick(settings, "cost", "standardize", "regularization", "tolerance", "maxIterations"),
    graph: (settings.graph ?? settings.tiers) === undefined ? undefined : await readGraph(settings),
    from: groupName(settings.from, settings.protectedAttribute),
    to: groupName(settings.to, settings.protectedAttribute),
    ...(await fitOptions(session)),
  };
}

function describe({ protectedAttribute, from, to, method, seed, rows, solver, variables }: TransportSummary): string[] {
  const counts = [
    `${rows.source} moved`,
    `${rows.target} in the target group`,
    rows.other > 0 && `${rows.other} in other groups`,
    rows.dropped > 0 && `${rows.dropped} dropped`,
    rows.outside > 0 && `${rows.outside} outside the groups' overlap`,
  ];
  const effort = solver?.iterations ? ` after ${plural(solver.iterations, "iteration")}` : "";
  const [before, after] = (["before", "after"] as const).map((when) =>
    figure(Math.max(0, ...variables.map(({ distance }) => distance[when]))),
  );
  return [
    `Transport takes the largest distance (0 to 1) between ${from} and ${to} in any variable from ${before} to ${after}.`,
    "",
    `Transported ${protectedAttribute.join(" & ")} from ${from} to ${to} by the ${method} method, with seed ${seed}.`,
    `Rows: ${counts.filter(Boolean).join(", ")}.`,
    ...(solver ? [`Cost: ${figure(solver.cost)}${effort}${solver.converged ? "" : ", not converged"}.`] : []),
    "",
    "Distance from the target group",
    ...textTable([
      ["variable", "kind", "before", "after", method === "sequential" ? "learner" : ""],
      ...variables.map(({ name, kind, learner = "", distance }) => [
        name,
        kind,
        figure(distance.before),
        figure(distance.after),
        learner,
      ]),
    ]),
  ];
}

export async function runTransport(session: TransportSession): Promise<void> {
  const { settings } = session;
  const options = await transportOptions(session);
  await withRunOutputs(
    session,
    async (open) => {
      const out = await openProduct(session, open);
      const save = settings.save && (await open(settings.save));
      const { table, format } = await readData(session, settings.data);
      const moved = await transport(table, { ...options, savable: Boolean(save) });
      if (save) await save.write(moved.model.save());
      if (out) await writeData(session, out, withOutsideColumn(moved, settings), format);
      return moved.summary;
    },
    (summary) => printSummary(session, summary, describe(summary)),
  );
}
