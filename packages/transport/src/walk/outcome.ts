import { type ColumnSchema, FairError, type Label } from "@fair/core";
import { findLabel, quote, quoteList, suggest } from "@fair/core/internal";
import { BYSTANDER, type Layout, schemaOf } from "./records/layout.js";
import { type Records, valuesOf } from "./records/records.js";

/** The code of the level that counts as a success: the one named, or else the higher of a binary outcome. */
export function positiveLevel(
  { name, kind, levels = [] }: ColumnSchema,
  positive: Label | undefined,
): number | undefined {
  if (positive === undefined) return kind === "binary" ? levels.length - 1 : undefined;
  const code = findLabel(levels, positive);
  if (code >= 0) return code;
  const known =
    levels.length > 0 ? `Its levels are ${quoteList(levels)}.` : 'It is numeric; declare it "binary" to name a level.';
  const message = `The outcome ${quote(name)} has no level ${quote(positive)} to count as positive. ${known}${suggest(String(positive), levels)}`;
  throw new FairError("unknown-level", message, { column: name });
}

/** A nominal variable's level codes, from the lowest mean outcome to the highest. */
export function orderByOutcome(
  layout: Layout,
  records: Records,
  variable: ColumnSchema,
  positive: Label | undefined,
): Int32Array {
  const outcome = layout.outcome === undefined ? undefined : schemaOf(layout, layout.outcome);
  const success = outcome && positiveLevel(outcome, positive);
  if (!outcome || (outcome.kind === "nominal" && success === undefined)) {
    const message = `Ordering the levels of ${quote(variable.name)} by mean outcome needs an outcome that has a mean. Name one, or choose another way to move categories.`;
    throw new FairError("invalid-option", message, { column: variable.name });
  }
  const [codes, outcomes] = [valuesOf(records, variable.name), valuesOf(records, outcome.name)];
  const [sums, totals] = [0, 1].map(() => new Float64Array(variable.levels?.length ?? 0));
  for (let row = 0; row < codes.length; row++) {
    if (records.group[row] === BYSTANDER || Number.isNaN(codes[row] + outcomes[row])) continue;
    const weight = records.weights?.[row] ?? 1;
    sums[codes[row]] += weight * (success === undefined ? outcomes[row] : Number(outcomes[row] === success));
    totals[codes[row]] += weight;
  }
  const overall = sums.reduce((a, b) => a + b) / totals.reduce((a, b) => a + b);
  const means = sums.map((sum, code) => (totals[code] > 0 ? sum / totals[code] : overall));
  return Int32Array.from(means.keys()).sort((a, b) => means[a] - means[b] || a - b);
}
