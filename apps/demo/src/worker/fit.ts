import { type Adaptation, type AdaptSummary, adapt, type Twin } from "@fair/adapt";
import type { Table } from "@fair/core";
import type { BeforeAndAfter } from "@fair/plot";
import { checkingOptions } from "../setup/adapt-options.ts";
import type { Recipe } from "../setup/choices.ts";
import { fittingOptions } from "./learners.ts";
import { readSource } from "./open.ts";
import type { OnProgress } from "./progress.ts";
import { searchTwins, type TwinPage, type TwinSearch } from "./twin-search.ts";

interface Fitted {
  readonly recipe: Recipe;
  readonly fit: Adaptation<Table, unknown>;
  readonly beforeAndAfter: BeforeAndAfter;
}

/** A worker adapts once, and then answers questions about the result. */
export let fitted: Fitted;
let search: TwinSearch | undefined;

export async function adaptRows(
  recipe: Recipe,
  onProgress: OnProgress,
): Promise<{ summary: AdaptSummary; dropped: readonly number[] }> {
  const { table } = await readSource(recipe.source);
  const options = { ...(await fittingOptions(recipe)), ...checkingOptions(recipe) };
  const fit = await adapt(table, { ...options, onProgress: (progress) => onProgress(progress) });
  const { data: adapted, summary, dropped } = fit;
  fitted = { recipe, fit, beforeAndAfter: { data: table, adapted, summary, dropped } };
  return { summary, dropped };
}

/** The variables of the graph, and the columns outside it that a formula fills. */
function columnsShown({ variables, derived = [] }: AdaptSummary): string[] {
  return [...new Set([...variables.map(({ name }) => name), ...derived.map(({ columns }) => columns[0])])];
}

export function findTwins(query: string, page: number): TwinPage {
  const { fit } = fitted;
  search ??= searchTwins(fit.twins({ columns: columnsShown(fit.summary) }), fit.summary);
  return search(query, page);
}

/** Undefined for a row that was left out. */
export function findTwin(row: number): Twin | undefined {
  const { fit } = fitted;
  return fit.dropped.includes(row) ? undefined : fit.twins({ rows: [row], columns: columnsShown(fit.summary) })[0];
}
