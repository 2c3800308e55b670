import { quantityText, quote } from "@fair/core/internal";
import type { Comparison, Pending } from "./comparison.js";
import type { DriftCheck } from "./results.js";
import { RANK_BINS, totalOf } from "./tally.js";
import { compareCounts } from "./two-samples.js";
import type { Watched } from "./watched.js";

/** No learner's ranks are quite uniform, least of all where the causes have moved. They get this much more room. */
export const ROOM_FOR_MISFIT = 2;

interface Question extends Pick<DriftCheck, "kind" | "group" | "variable"> {
  readonly training: readonly number[];
  readonly now: readonly number[];
  /** Words for the bins up to this one if they are ordered, or else for this one. */
  readonly event: (bin: number) => string;
  readonly isOrdered: boolean;
  readonly room?: number;
}

/** Of two counts, the second is the one to tell of. */
function yesOrNo(event: string, training: readonly number[], now: readonly number[]): Omit<Question, "kind"> {
  return { event: () => event, isOrdered: true, training: training.toReversed(), now: now.toReversed() };
}

function valueEvent({ kind, levels, notation }: Watched, cuts: readonly number[], bin: number): string {
  if (levels) return `${kind === "ordinal" ? "at most " : ""}${quote(levels[bin])}`;
  return bin === 0 ? `below ${quantityText(cuts[1], notation)}` : `at most ${quantityText(cuts[bin], notation)}`;
}

function aboutRows({ summary, seen }: Comparison): Question[] {
  const { training, test, dropped } = summary.rows;
  const [trained, people] = [totalOf(summary.groups.map(({ rows }) => rows)), totalOf(seen.people)];
  const shares = summary.groups.map(({ label, rows }, i): Question => {
    const now = [people - seen.people[i], seen.people[i]];
    return { kind: "share", group: label, ...yesOrNo("in this group", [trained - rows, rows], now) };
  });
  return [{ kind: "unusable", ...yesOrNo("rejected or dropped", [training + test, dropped], seen.rows) }, ...shares];
}

function aboutVariable({ summary, variables, reference, seen }: Comparison, index: number, group: number): Question[] {
  const variable = variables[index];
  const { label, rows } = summary.groups[group];
  const where = { group: label, variable: variable.name };
  const now = seen.cells[index][group];
  const event = (bin: number): string => `ranked in the lowest ${(100 * (bin + 1)) / RANK_BINS}%`;
  const ranks = { kind: "ranks", ...where, now: now.ranks, event, isOrdered: true } as const;
  if (!reference) {
    // Ranks from a weighted fit are uniform only under the weights.
    if (summary.weights !== undefined) return [];
    return [{ ...ranks, training: now.ranks.map(() => rows / RANK_BINS), room: ROOM_FOR_MISFIT }];
  }
  const training = reference.tally.cells[index][group];
  const values: Question = {
    ...{ kind: "values", ...where, training: training.values, now: now.values },
    event: (bin) => valueEvent(variable, reference.scales[index].cuts[group], bin),
    isOrdered: !variable.levels || variable.kind === "ordinal",
  };
  const missing: Question = { kind: "missing", ...where, ...yesOrNo("missing", training.presence, now.presence) };
  const hasMissing = training.presence[1] + now.presence[1] > 0;
  // Outcomes arrive late, so their absence says nothing of the population.
  const asksMissing = hasMissing && variable.name !== summary.outcome;
  return [values, ...(asksMissing ? [missing] : []), { ...ranks, training: training.ranks }];
}

/** Every check that both sides have rows for. */
export function compareRows(comparison: Comparison): Pending<DriftCheck>[] {
  const { summary, variables, reference } = comparison;
  const questions = [
    ...aboutRows(comparison),
    ...variables.flatMap((_, index) => summary.groups.flatMap((_, group) => aboutVariable(comparison, index, group))),
  ];
  const rowsPerPerson = reference?.rowsPerPerson ?? 1;
  return questions.flatMap(({ training, now, event, isOrdered, room = 1, ...subject }) => {
    const tolerance = room * comparison.tolerance;
    const shift = compareCounts(training, now, { isOrdered, rowsPerPerson, tolerance });
    if (!shift) return [];
    const { bin, ...measured } = shift;
    return [{ ...subject, event: event(bin), ...measured, matters: shift.size >= tolerance }];
  });
}
