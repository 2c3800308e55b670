import { FairError } from "@fair/core";
import { is, quote } from "@fair/core/internal";
import { type Explanation, type GroupPath, meanOfPeople, type PersonPath, type ScorePath } from "./explain-score.js";

/** Several paths from one score, side by side. Each list of numbers has one entry per name of the comparison. */
export interface ComparedPaths {
  /** The label of the group as observed. */
  readonly group: string;
  /** The score as observed. */
  readonly before: number;
  /** The whole change in the score. */
  readonly totals: readonly number[];
  /** Each variable's part of it, which is 0 where the variable does not move. */
  readonly steps: readonly { readonly variable: string; readonly changes: readonly number[] }[];
  /** For a person, the largest total minus the smallest. For a group, the mean of that over its people. */
  readonly spread: number;
}

/** How much an answer depends on the graph or the method, as plain data. */
export interface Comparison {
  /** The names of the explanations, in the order of every list of numbers. */
  readonly names: readonly string[];
  /** Each person, with their index among the original rows. */
  readonly people: readonly (ComparedPaths & { readonly row: number })[];
  /** Each group, with the share of its people whose score rises in one explanation and falls in another. */
  readonly groups: readonly (ComparedPaths & { readonly disagreement: number })[];
}

const totalsOf = (paths: readonly ScorePath[]): number[] => paths.map(({ total }) => total);
const rangeOf = (values: readonly number[]): number => Math.max(...values) - Math.min(...values);

function sideBySide(paths: readonly ScorePath[]): ComparedPaths {
  const variables = new Set(paths.flatMap(({ steps }) => steps.map(({ variable }) => variable)));
  const steps = Array.from(variables, (variable) => ({
    variable,
    changes: paths.map((path) => path.steps.find((step) => step.variable === variable)?.change ?? 0),
  }));
  const totals = totalsOf(paths);
  return { group: paths[0].group, before: paths[0].before, totals, steps, spread: rangeOf(totals) };
}

function checkComparable(named: readonly [string, Explanation][]): void {
  if (named.length < 2 || !named.every(([, item]) => [item?.people, item?.groups].every(is.list.accepts))) {
    const message = "compareExplanations takes an object with two or more results of explainScore, each under a name.";
    throw new FairError("invalid-option", message);
  }
  const [firstName, { people }] = named[0];
  const isSame = ({ row, group, weight, before }: PersonPath, i: number): boolean =>
    row === people[i].row &&
    group === people[i].group &&
    weight === people[i].weight &&
    // A model that scores in batches may round one row differently from call to call.
    Math.abs(before - people[i].before) <= 1e-6 * Math.max(1, Math.abs(before));
  for (const [name, other] of named) {
    if (other.people.length === people.length && other.people.every(isSame)) continue;
    const message = `The explanations ${quote(firstName)} and ${quote(name)} differ in their people, weights or observed scores. Explain the same rows with the same score.`;
    throw new FairError("incomparable-explanations", message);
  }
}

/** Sets explanations of one score for the same people side by side, such as one for each graph or method. */
export function compareExplanations(explanations: Readonly<Record<string, Explanation>>): Comparison {
  const named = Object.entries(explanations ?? {});
  checkComparable(named);
  const all = named.map(([, explanation]) => explanation);
  const people = all[0].people.map(({ row }, i) => ({ row, ...sideBySide(all.map(({ people }) => people[i])) }));
  const byRow = new Map(people.map((person) => [person.row, person.totals]));
  const compareGroup = ({ group }: GroupPath, index: number): Comparison["groups"][number] => {
    const members = all[0].people.filter((person) => person.group === group);
    const mean = (of: (totals: readonly number[]) => number): number =>
      meanOfPeople(members, ({ row }) => of(byRow.get(row) ?? []));
    return {
      ...sideBySide(all.map(({ groups }) => groups[index])),
      spread: mean(rangeOf),
      disagreement: mean((totals) => Number(Math.max(...totals) > 0 && Math.min(...totals) < 0)),
    };
  };
  return { names: named.map(([name]) => name), people, groups: all[0].groups.map(compareGroup) };
}
