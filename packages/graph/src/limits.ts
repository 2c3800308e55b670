import { FairError } from "./errors.js";

const LIMITS = {
  variables: 100_000,
  edges: 1_000_000,
  "characters of text": 10_000_000,
  "characters in one name": 1_000,
  "levels of nested braces": 100,
  "entries in its conditioning sets": 5_000_000,
  "variables for this question": 1_000,
  "terms in an estimand": 100_000,
};

/** Refuses a count past its limit. Call it before the work that the count stands for. */
export function checkLimit(what: keyof typeof LIMITS, count: number): void {
  if (count <= LIMITS[what]) return;
  const most = LIMITS[what].toLocaleString("en-US");
  throw new FairError("graph-too-large", `The graph needs more than ${most} ${what}, which is the limit.`);
}
