import { formatName } from "../formats/write-graph.js";

/** A formula in the observed distribution. Inside a sum, its variables hide outer ones of the same name. */
export type Estimand =
  | { kind: "probability"; variables: string[]; given: string[] }
  | { kind: "sum"; over: string[]; of: Estimand }
  | { kind: "product"; factors: Estimand[] }
  | { kind: "ratio"; numerator: Estimand; denominator: Estimand };

/** Writes an estimand on one line. `bindings` counts each name's meanings so far; all but the first get primes. */
export function formatEstimand(estimand: Estimand, bindings: ReadonlyMap<string, number>): string {
  const list = (names: readonly string[], scope: ReadonlyMap<string, number>): string =>
    names.map((name) => formatName(name) + "'".repeat((scope.get(name) ?? 1) - 1)).join(", ");
  const enclosed = (part: Estimand): string =>
    part.kind === "probability" ? formatEstimand(part, bindings) : `(${formatEstimand(part, bindings)})`;
  switch (estimand.kind) {
    case "probability": {
      const condition = estimand.given.length > 0 ? ` | ${list(estimand.given, bindings)}` : "";
      return `P(${list(estimand.variables, bindings)}${condition})`;
    }
    case "sum": {
      const scope = new Map(bindings);
      for (const name of estimand.over) scope.set(name, (scope.get(name) ?? 0) + 1);
      return `Σ[${list(estimand.over, scope)}] ${formatEstimand(estimand.of, scope)}`;
    }
    case "product":
      return estimand.factors.map(enclosed).join(" ") || "1";
    case "ratio":
      return `${enclosed(estimand.numerator)} / ${enclosed(estimand.denominator)}`;
  }
}
