import { type Adaptation, type AdaptOptions, checkGraph, fitQuality } from "@fair/adapt";
import { isFairError, type Table, toTable } from "@fair/core";
import { renderReport } from "@fair/plot";
import type { Session } from "../options/command.js";
import { tell } from "../terminal/terminal.js";
import { pick } from "./library-options.js";
import { provenanceOf } from "./provenance.js";

/** A check that these rows do not allow is no reason to lose the fit. The report says that it was not made. */
async function ifPossible<Result>(session: Session, what: string, check: Promise<Result>): Promise<Result | undefined> {
  try {
    return await check;
  } catch (error) {
    if (!isFairError(error)) throw error;
    tell(session, [`Warning: The report leaves out ${what}. ${error.message}`]);
    return undefined;
  }
}

export async function makeReport(
  session: Session,
  data: Table,
  fit: Adaptation<Table, unknown>,
  options: AdaptOptions,
): Promise<string> {
  const { rows, ids, folds, reportTitle } = session.settings;
  const twins = rows || ids ? fit.twins({ rows, ids }) : undefined;
  const graphOptions = pick(options, "graph", "id", "kinds", "weights", "missing", "seed", "signal", "onProgress");
  const saving = Promise.resolve().then(() => fit.model.save());
  const model = await ifPossible(session, "the hash of the model", saving);
  return renderReport({
    summary: fit.summary,
    data,
    adapted: fit.data,
    dropped: fit.dropped,
    sources: fit.sources,
    // The check of the graph takes each row for one person.
    missingEdges: fit.sources
      ? undefined
      : await ifPossible(session, "the check of the graph", checkGraph(data, graphOptions)),
    fitQuality: await ifPossible(session, "fit quality", fitQuality(data, { ...options, folds })),
    twins,
    provenance: await provenanceOf(session.settings, { data, test: options.test && toTable(options.test), model }),
    title: reportTitle,
  });
}
