import { cellNumber } from "@fair/core/internal";
import type { Measure } from "../gaps.js";
import type { AdaptSummary, VariableSummary } from "../summary.js";

/** A gap is measured in each level's share. With more levels than this, those are too small to read. */
const MOST_LEVELS_WITH_GAPS = 20;

/** A variable that the monitor follows, with the numbers that its gaps are measured in. */
export interface Watched extends VariableSummary {
  readonly measures: readonly Measure[];
}

function measuresOf({ name, role, levels }: VariableSummary, { outcome, gaps }: AdaptSummary): Measure[] {
  if (role !== "adapted" && name !== outcome) return [];
  if (!levels) return [{ of: (value) => value }];
  const shareOf = (level: string): Measure => {
    const code = levels.indexOf(level);
    return { level, of: (value) => Number(value === code) };
  };
  if (name === outcome) {
    const numbers = levels.map(cellNumber);
    const compared = [...new Set(gaps.map(({ level }) => level))];
    return compared.map((level) => (level === undefined ? { of: (code) => numbers[code] } : shareOf(level)));
  }
  return levels.length > MOST_LEVELS_WITH_GAPS ? [] : levels.slice(levels.length === 2 ? 1 : 0).map(shareOf);
}

/** Every variable but the protected ones, in causal order. Saved references depend on this list and its measures. */
export function watchedVariables(summary: AdaptSummary): Watched[] {
  return summary.variables
    .filter(({ role }) => role !== "protected")
    .map((variable) => ({ ...variable, measures: measuresOf(variable, summary) }));
}
