// Deals people into groups again, each by their chance of being in it given the causes that do not move. The new groups
// differ in those causes as the real ones do, which is what makes twins noisy, and have no effect on anything.
import { type Column, deriveSeed, FairError, inferSchema, keyedUniform, type Table, takeRows } from "@fair/core";
import { DEFAULT_SEED, findColumn, readColumn } from "@fair/core/internal";
import { createGraph } from "@fair/graph";
import { forest } from "@fair/quantile";
import { logit, takeData } from "@fair/quantile/internal";
import { trainingRows } from "../model-groups.js";
import type { AuditOptions } from "./options.js";
import type { Person, Served } from "./served.js";

export interface Deal {
  /** Each row's new group. A row that the model passes over keeps its own. */
  readonly labels: readonly string[];
  /** No more of each group than the model was fitted on, or the floor would be too low. */
  readonly training: readonly number[];
}

/** Keeps the log odds finite. */
const LEAST_CHANCE = 1e-6;

/** What each variable that the served twins move is ranked on. */
export function inputsOfMoved({ model, moved }: Served): (readonly string[])[] {
  return model.summary.variables.flatMap(({ name, given }) => (given && moved.includes(name) ? [given] : []));
}

/** Leaves out the effects of moved variables, such as a resolving one: dealing by those would tie the groups to what moves. */
export function unmovedCauses(served: Served): string[] {
  const { graph, protectedAttribute } = served.model.summary;
  const moved = served.moved.filter((name) => graph?.nodes.includes(name) && !protectedAttribute.includes(name));
  const effects = graph ? createGraph(graph).descendants(moved) : [];
  return [...new Set(inputsOfMoved(served).flat())]
    .filter((name) => !served.moved.includes(name) && !effects.includes(name) && findColumn(served.people, name))
    .sort();
}

function readCauses(served: Served, rows: Table): Column[] {
  const { variables } = served.model.summary;
  return unmovedCauses(served).map((name) => {
    const schema = variables.find((variable) => variable.name === name) ?? inferSchema(rows, name);
    const { missing: _, invalid: __, ...column } = readColumn(rows, schema);
    return column;
  });
}

/** For each group but the last, each person's log odds of being in it and not in a later one, out of sample. */
async function oddsOf(
  served: Served,
  people: readonly Person[],
  groups: readonly string[],
  { seed = DEFAULT_SEED, signal }: AuditOptions,
): Promise<Float64Array[]> {
  const rows = people.map(({ rows }) => rows[0]);
  const x = { rowCount: rows.length, columns: readCauses(served, takeRows(served.people, rows)) };
  const [own, clusters] = [Float64Array.from(rows, (row) => groups.indexOf(served.groups[row])), Int32Array.from(rows)];
  const target = { name: "the group", kind: "binary" as const, levels: ["this", "later"] };
  const odds: Float64Array[] = [];
  for (let k = 0; k < groups.length - 1 && x.columns.length > 0; k++) {
    const left = Int32Array.from(own.keys()).filter((i) => own[i] >= k);
    const data = takeData({ x, y: own.map((group) => Number(group > k)), target, clusters }, left);
    const model = await forest().fit(data, { seed: deriveSeed(seed, "chances"), signal });
    const chances = model.cdf?.({ ...x, leaveOut: clusters }, new Float64Array(own.length)) as Float64Array;
    odds.push(chances.map((chance) => logit(LEAST_CHANCE + (1 - 2 * LEAST_CHANCE) * chance)));
  }
  return odds;
}

/** Gives a function from a seed to a deal. Each group keeps its number of people, and each person their rows. */
export async function createDealer(served: Served, options: AuditOptions): Promise<(seed: number) => Deal> {
  const fitted = trainingRows(served.model);
  const groupOf = ({ rows }: Person): string => served.groups[rows[0]];
  const people = served.persons.filter((person) => fitted.has(groupOf(person)));
  const sizes = new Map<string, number>();
  for (const person of people) sizes.set(groupOf(person), (sizes.get(groupOf(person)) ?? 0) + 1);
  const groups = [...fitted.keys()].filter((label) => sizes.has(label));
  if (groups.length < 2) throw new FairError("single-group", "They are all in one of the model's groups, or none.");
  const odds = await oddsOf(served, people, groups, options);
  return (seed) => {
    const [labels, training] = [[...served.groups], [] as number[]];
    let waiting = [...people.keys()];
    for (const [k, label] of groups.entries()) {
      const [toDeal, toTrain] = ["deal", "train"].map((purpose) => deriveSeed(seed, purpose, k));
      // Those with the highest log odds after logistic noise: a draw by the chances, with a fixed number of winners.
      const claims = new Float64Array(people.length);
      for (const i of waiting) claims[i] = (odds[k]?.[i] ?? 0) + logit(keyedUniform(toDeal, people[i].key));
      waiting.sort((a, b) => claims[b] - claims[a]);
      const winners = waiting.slice(0, sizes.get(label)).map((i) => people[i]);
      waiting = waiting.slice(winners.length);
      winners.sort((a, b) => keyedUniform(toTrain, a.key) - keyedUniform(toTrain, b.key));
      for (const [place, row] of winners.flatMap(({ rows }) => rows).entries()) {
        labels[row] = label;
        if (place < (fitted.get(label) as number)) training.push(row);
      }
    }
    return { labels, training: training.sort((a, b) => a - b) };
  };
}
