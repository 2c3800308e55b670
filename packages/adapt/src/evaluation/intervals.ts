import { confidenceInterval } from "@fair/metrics/internal";

/** Gives each estimate in a result the interval of the same estimate in the replicates. */
export function withIntervals<Result>(result: Result, replicates: readonly Result[], level: number): Result {
  if (typeof result !== "object" || result === null || replicates.length === 0) return result;
  if ("value" in result) {
    const values = replicates.map((replicate) => (replicate as { value?: unknown } | undefined)?.value);
    if (result.value === null) return result;
    if (!values.every((value) => typeof value === "number"))
      return { ...result, reason: "Some replicates leave it undefined." };
    return { ...result, interval: confidenceInterval(values, level) };
  }
  const entries = Object.entries(result).map(([key, part]) => [
    key,
    withIntervals(
      part,
      replicates.map((replicate) => replicate?.[key as keyof Result]),
      level,
    ),
  ]);
  if (Array.isArray(result)) return entries.map(([, part]) => part) as Result;
  return { ...Object.fromEntries(entries), ...("replicates" in result && { replicates: replicates.length, level }) };
}
