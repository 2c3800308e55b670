import { ROOM_FOR_MISFIT } from "./compare-rows.js";
import type { Comparison } from "./comparison.js";
import type { DriftCheck, DriftReport } from "./results.js";

/**
 * A change began in a variable if nothing that it depends on changed in that group, or if its ranks, which already
 * allow for those, changed clearly as well. New missing cells always begin where they are.
 */
export function findOrigins(
  { summary, variables, tolerance }: Comparison,
  checks: readonly DriftCheck[],
): DriftReport["origins"] {
  const drifted = checks.filter((check) => check.drifted);
  // For each variable so far, the groups in which it or an ancestor changed.
  const affected = new Map<string, Set<string | undefined>>();
  return variables.flatMap(({ name, given = [] }) => {
    const parents = summary.graph.directed.flatMap(([from, to]) => (to === name ? [from] : []));
    const inputs = summary.derived?.find(({ columns }) => columns[0] === name)?.columns ?? [];
    const inherited = new Set([...parents, ...given, ...inputs].flatMap((cause) => [...(affected.get(cause) ?? [])]));
    const own = drifted.filter(({ variable }) => variable === name);
    affected.set(name, new Set([...inherited, ...own.map(({ group }) => group)]));
    const begun = own.filter(
      ({ kind, group, size }) =>
        !inherited.has(group) || kind === "missing" || (kind === "ranks" && size >= ROOM_FOR_MISFIT * tolerance),
    );
    const groups = [...new Set(begun.map(({ group }) => group as string))];
    return groups.length > 0 ? [{ variable: name, groups }] : [];
  });
}
