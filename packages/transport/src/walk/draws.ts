// Without an ID, a row's draws depend on its values and its place in the call. Like people in short calls share both.
import { FairError, type Warning } from "@fair/core";
import { plural, quoteList } from "@fair/core/internal";
import type { Validity } from "./mechanism/mechanism.js";
import type { Extent } from "./records/extent.js";
import { columnOf, type Layout, schemaOf } from "./records/layout.js";

/** A share that rests on this many different draws is right to five points, one standard error. */
export const FEWEST_DRAWS = 100;

/** The variables in which a draw can decide the twin. */
export function drawnVariables(layout: Layout, mechanisms: readonly Validity[]): string[] {
  const isDrawn = ({ variable, support, groupSupports = [], anchor }: Validity): boolean =>
    schemaOf(layout, variable).levels !== undefined ||
    anchor !== undefined ||
    [support, ...groupSupports].some((own) => own && (own.spikes ?? own.atoms).length > 0);
  return [...new Set(mechanisms.filter(isDrawn).map(({ variable }) => columnOf(layout, variable)))];
}

export function noIdWarnings({ id }: Layout, drawn: readonly string[]): Warning[] {
  if (id !== undefined || drawn.length === 0) return [];
  const message = `Twins involve random draws in ${quoteList(drawn, 4)}, and without an ID these depend on a row's position. Name an ID column to give a person the same twin in any batch, or alone.`;
  return [{ code: "no-id", message }];
}

function countValues(layout: Layout, { variable, low, high }: Extent): number {
  const { kind, levels } = schemaOf(layout, variable);
  return levels?.length ?? (kind === "integer" ? Math.max(1, Math.max(...high) - Math.min(...low) + 1) : Infinity);
}

/** All calls of one length have, between them, a draw for each place and each record that the inputs allow. */
export function refuseSharedDraws(
  layout: Layout,
  extents: readonly Extent[],
  drawn: readonly string[],
  rowCount: number,
): void {
  const inputs = extents.filter(({ variable }) => layout.inputs.includes(variable));
  const records = inputs.reduce((product, extent) => product * countValues(layout, extent), 1);
  const fewest = Math.max(2, Math.ceil(FEWEST_DRAWS / records));
  if (rowCount >= fewest) return;
  const message = `With ${plural(rowCount, "row")} at a time and no ID, like people would share their random draws in ${quoteList(drawn, 4)}, and move all together or not at all. Name a column that tells people apart in "id", or send at least ${fewest} rows together.`;
  throw new FairError("id-needed", message);
}
