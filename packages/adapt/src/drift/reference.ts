// What a model file keeps of its training rows, to compare new rows with.
import type { Column } from "@fair/core";
import { checkpoint, corruptModel, FEWEST_PEOPLE, isListOf } from "@fair/core/internal";
import type { Tally as Tallied } from "@fair/quantile/internal";
import { type People, publicRange, roundWithin, rowsByGroup, type Twins, tallyGroups } from "@fair/transport/internal";
import type { AdaptSummary } from "../summary.js";
import {
  countPeople,
  countVariable,
  emptyTally,
  isShapedLike,
  type Scale,
  type Tally,
  withoutFewPeople,
} from "./tally.js";
import { watchedVariables } from "./watched.js";

/** Tenths, with finer tails, where a change of spread shows first. */
const CUT_AT = [0.025, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.975];

export interface Reference {
  /** One for each watched variable. A variable with levels has no cuts and no range. */
  readonly scales: readonly Scale[];
  readonly tally: Tally;
  /** How many rows are worth one independent person: above 1 where IDs repeat. */
  readonly rowsPerPerson: number;
}

/** Each is a value that many people have, or a round number near the quantile. */
function cutsOf(seen: Tallied): number[] {
  if (seen.total === 0) return [];
  const [least, most] = publicRange(seen);
  let [at, passed] = [0, 0];
  const inner = CUT_AT.flatMap((share) => {
    while (passed + seen.counts[at] <= share * (seen.total - 1)) passed += seen.counts[at++];
    const [low, high] = [at - 2, at + 2].map((place) => seen.values[place]);
    if (seen.counts[at] >= FEWEST_PEOPLE) return seen.values[at];
    return at >= FEWEST_PEOPLE && at + FEWEST_PEOPLE < seen.values.length ? roundWithin(seen, low, high) : [];
  });
  const justBelow = least - Math.max(Math.abs(least) * Number.EPSILON, Number.MIN_VALUE);
  return [justBelow, ...new Set(Float64Array.of(least, ...inner, most).sort())];
}

function scaleOf(column: Column, clusters: Int32Array, members: readonly Int32Array[]): Scale {
  if (column.levels) return { cuts: members.map(() => []), range: [] };
  const cuts = tallyGroups(column, clusters, members).map(cutsOf);
  const seen = cuts.flatMap((own) => own.slice(1));
  return { cuts, range: seen.length > 0 ? [Math.min(...seen), Math.max(...seen)] : [] };
}

/** Kish's design effect, were a person's rows all alike. */
function rowsPerPerson({ clusters, counts }: People): number {
  if (!clusters || counts) return 1;
  const sizes = new Map<number, number>();
  for (const person of clusters) sizes.set(person, (sizes.get(person) ?? 0) + 1);
  return [...sizes.values()].reduce((sum, size) => sum + size * size, 0) / clusters.length;
}

/** `ranks` are out of sample, as those of new rows will be. */
export async function measureReference(
  summary: AdaptSummary,
  { people, column }: Twins,
  ranks: Readonly<Record<string, Float64Array>>,
  signal: AbortSignal | undefined,
): Promise<Reference> {
  const variables = watchedVariables(summary);
  const members = rowsByGroup(people.group, summary.groups.length);
  const scales: Scale[] = [];
  for (const { name } of variables) {
    await checkpoint(signal);
    scales.push(scaleOf(people.column(name), people.clusters as Int32Array, members));
  }
  const tally = emptyTally(variables, summary.groups.length, scales);
  countPeople(tally, people);
  for (const [i, variable] of variables.entries()) {
    await checkpoint(signal);
    const { name } = variable;
    const rows = { ...people, values: people.column(name).values, twins: column(name).values, ranks: ranks[name] };
    countVariable(tally.cells[i], variable, scales[i], rows);
  }
  return { scales, tally: withoutFewPeople(tally), rowsPerPerson: rowsPerPerson(people) };
}

export function checkReference(saved: unknown, summary: AdaptSummary): Reference {
  const reference = Object(saved) as Reference;
  const { scales, tally } = reference;
  const [variables, groups] = [watchedVariables(summary), summary.groups.length];
  const areNumbers = (list?: readonly unknown[]): boolean => isListOf(list, (value) => typeof value === "number");
  const isScale = (scale: Scale | undefined): boolean =>
    areNumbers(scale?.range) && scale?.cuts?.length === groups && isListOf(scale.cuts, areNumbers);
  const hasScales = Array.isArray(scales) && scales.length === variables.length && scales.every(isScale);
  if (hasScales && reference.rowsPerPerson >= 1 && isShapedLike(emptyTally(variables, groups, scales), tally)) {
    return reference;
  }
  throw corruptModel("its record of the training rows is malformed");
}
