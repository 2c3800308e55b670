// The libraries name a remedy in their own words, and know nothing of flags.
import { FairError, isFairError } from "@fair/core";
import { FLAGS, type Key } from "./flags.js";
import { listItem } from "./names.js";

const FLAGS_FOR = new Map<string, readonly Key[]>([
  ["missing-values", ["missing", "rejects"]],
  ["invalid-cell", ["kinds", "rejects"]],
  ["ambiguous-kind", ["kinds", "levels"]],
  ["ambiguous-labels", ["levels"]],
  ["id-like-column", ["kinds"]],
  ["id-needed", ["id"]],
  ["unseen-level", ["unseen", "rejects"]],
  ["broken-rule", ["rejects"]],
  ["malformed-row", ["rejects"]],
]);

/** The error, ending with those of a command's flags that can settle it. */
export function withRemedies(error: unknown, available: readonly Key[]): unknown {
  if (!isFairError(error)) return error;
  // A list would cut the suggested name at its comma.
  const [, name] = /Did you mean (".*,.*")\?$/.exec(error.code === "unknown-column" ? error.message : "") ?? [];
  if (name) return new FairError(error.code, `${error.message} In a list, write it as ${listItem(JSON.parse(name))}.`);
  const usages = FLAGS_FOR.get(error.code)?.flatMap((key) => (available.includes(key) ? FLAGS[key].usage : []));
  return usages?.length ? new FairError(error.code, `${error.message} See ${usages.join(" or ")}.`) : error;
}
