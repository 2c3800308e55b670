import type { Column, ColumnSchema } from "@fair/core";
import { FEWEST_PEOPLE } from "@fair/core/internal";
import type { Features } from "@fair/quantile";
import { distinctOf, SharedColumn, type Tally, takeColumn, takeValues, tallyCodes } from "@fair/quantile/internal";
import { BYSTANDER, type Layout, schemaOf } from "./layout.js";
import { everyRow } from "./rows.js";

/** Rows as numbers. Plain data, so that it can be sent to a worker. */
export interface Records {
  readonly group: Int32Array;
  /** Each variable's values or level codes. NaN is missing. */
  readonly values: ReadonlyMap<string, Float64Array>;
  /** What each row's random draws depend on. */
  readonly keys: Float64Array;
  readonly weights?: Float64Array;
  /** Set when rows were counted: the people in each. The weights include it. */
  readonly counts?: Float64Array;
  /** Set on training rows: the person's first place in `order`. A rank must not rest on rows of the same cluster. */
  readonly clusters?: Int32Array;
  /** Set with `clusters`: what learners know each person by. With an ID, it does not depend on who else is there. */
  readonly tags?: Int32Array;
  /** Set on all training rows together: their indices, in an order that with an ID does not depend on the file's. */
  readonly order?: Int32Array;
}

export function valuesOf(records: Pick<Records, "values">, name: string): Float64Array {
  return records.values.get(name) as Float64Array;
}

/** Of training rows only. */
export function clustersOf(records: Records): Int32Array {
  return records.clusters as Int32Array;
}

/** Of training rows only. */
export function tagsOf(records: Records): Int32Array {
  return records.tags as Int32Array;
}

export function mapValues<From, To>(map: ReadonlyMap<string, From>, change: (value: From) => To): Map<string, To> {
  const changed = new Map<string, To>();
  for (const [name, value] of map) changed.set(name, change(value));
  return changed;
}

/** The indices below `count` that pass the test. */
export function rowsWhere(count: number, test: (row: number) => boolean): Int32Array {
  const rows = new Int32Array(count);
  let found = 0;
  for (let row = 0; row < count; row++) if (test(row)) rows[found++] = row;
  return found === count ? rows : rows.slice(0, found);
}

export function isRising(numbers: Int32Array): boolean {
  for (let i = 1; i < numbers.length; i++) if (numbers[i] <= numbers[i - 1]) return false;
  return true;
}

const areAllDifferent = (numbers: Int32Array): boolean => isRising(numbers) || isRising(numbers.toSorted());

/** One row for each of a person's distinct values. A value that only repeats within one person is no tie. */
export function rowsOfPeople(column: Pick<Column, "values">, clusters: Int32Array): Int32Array {
  if (areAllDifferent(clusters)) return everyRow(clusters.length);
  const { values, codes } = distinctOf(column);
  const people = distinctOf({ values: new Float64Array(clusters) });
  const [firsts, others] = [new Int32Array(people.values.length).fill(-1), new Set<number>()];
  return rowsWhere(codes.length, (row) => {
    const person = people.codes[row];
    if (firsts[person] >= 0)
      return codes[row] !== firsts[person] && others.size < others.add(person * values.length + codes[row]).size;
    firsts[person] = codes[row];
    return true;
  });
}

/** The values that the people of some rows have, each once for every person who has it. */
function tallyPeople(column: Column, clusters: Int32Array, rows: Int32Array): Tally {
  const people = takeValues(clusters, rows);
  if (areAllDifferent(people)) return tallyCodes(distinctOf(column, rows));
  const taken = takeColumn(column, rows);
  return tallyCodes(distinctOf(taken, rowsOfPeople(taken, people)));
}

/** The same for each group's rows. A group of too few people has what all groups have. */
export function tallyGroups(column: Column, clusters: Int32Array, members: readonly Int32Array[]): Tally[] {
  let everyone: Tally | undefined;
  return members.map((rows) => {
    const own = tallyPeople(column, clusters, rows);
    if (own.total >= FEWEST_PEOPLE) return own;
    everyone ??= tallyPeople(column, clusters, Int32Array.from(members.flatMap((some) => [...some])));
    return everyone;
  });
}

/** Some rows, group by group. Bystanders are in none. */
export function rowsByGroup(
  group: Int32Array,
  groups: number,
  rows: Int32Array = everyRow(group.length),
): Int32Array[] {
  const members = Array.from({ length: groups }, (): number[] => []);
  for (let i = 0; i < rows.length; i++) members[group[rows[i]]]?.push(rows[i]);
  return members.map((own) => new Int32Array(own));
}

/** The group whose rows stay as they are. With a barycenter there is none. */
export function restingGroup({ target, shares }: Layout): number | undefined {
  return shares ? undefined : target;
}

export function movingRows(layout: Layout, group: Int32Array): Int32Array {
  const resting = restingGroup(layout) ?? BYSTANDER;
  const rows = new Int32Array(group.length);
  let count = 0;
  for (let row = 0; row < group.length; row++)
    if (group[row] !== resting && group[row] !== BYSTANDER) rows[count++] = row;
  return rows.slice(0, count);
}

/** How often a sample has each row. */
export function countCopies(sample: Int32Array, rowCount: number): Float64Array {
  const copies = new Float64Array(rowCount);
  for (const row of sample) copies[row]++;
  return copies;
}

/** Training rows, or a sample of them that may repeat, in the order in which they are fitted. */
export function inFittingOrder({ order, group }: Records, sample?: Int32Array): Int32Array {
  const all = order ?? everyRow(group.length);
  if (!sample) return all;
  const copies = countCopies(sample, group.length);
  const rows = new Int32Array(sample.length);
  let filled = 0;
  for (const row of all) for (let copy = 0; copy < copies[row]; copy++) rows[filled++] = row;
  return rows;
}

/** The named columns, protected ones too, as far as the rows have them. */
export function columnsIn(
  layout: Layout,
  records: Pick<Records, "group" | "values">,
  names: readonly string[],
): (Float64Array | undefined)[] {
  return names.map((name) => {
    const place = layout.protectedColumns.findIndex((schema) => schema.name === name);
    return place < 0 || layout.bands?.some((band) => band.name === name)
      ? records.values.get(name)
      : Float64Array.from(records.group, (group) => layout.groups[group]?.[place] ?? Number.NaN);
  });
}

export function takeRecords(records: Records, rows: ArrayLike<number>): Records {
  return {
    group: takeValues(records.group, rows),
    values: mapValues(records.values, (values) => takeValues(values, rows)),
    keys: takeValues(records.keys, rows),
    weights: records.weights && takeValues(records.weights, rows),
    counts: records.counts && takeValues(records.counts, rows),
    clusters: records.clusters && takeValues(records.clusters, rows),
    tags: records.tags && takeValues(records.tags, rows),
  };
}

/** Joins training rows. Variables other than the `shared` ones are missing in the second set's rows. */
export function joinRecords(first: Records, second: Records, shared: readonly string[]): Records {
  const join = (head: Float64Array, tail: Float64Array | undefined): Float64Array => {
    const joined = new Float64Array(head.length + second.group.length).fill(Number.NaN);
    joined.set(head);
    if (tail) joined.set(tail, head.length);
    return joined;
  };
  const weightsOf = ({ weights, keys }: Records): Float64Array => weights ?? keys.map(() => 1);
  return {
    group: Int32Array.from([...first.group, ...second.group]),
    values: new Map(
      Array.from(first.values, ([name, values]) => [
        name,
        join(values, shared.includes(name) ? valuesOf(second, name) : undefined),
      ]),
    ),
    keys: join(first.keys, second.keys),
    weights: (first.weights || second.weights) && join(weightsOf(first), weightsOf(second)),
    order: Int32Array.from([
      ...inFittingOrder(first),
      ...inFittingOrder(second).map((row) => row + first.group.length),
    ]),
    clusters: Int32Array.from([...clustersOf(first), ...clustersOf(second).map((row) => row + first.group.length)]),
    // The second set's tags count down from the top, where the first's never reach.
    tags: Int32Array.from([...tagsOf(first), ...tagsOf(second).map((tag) => 2 ** 31 - 1 - tag)]),
  };
}

const sharedColumns = new WeakMap<Float64Array, SharedColumn>();

/** A variable in the one form that the fits, the search for siblings and the checks all read. */
export function sharedColumn(schema: ColumnSchema, records: Pick<Records, "values">): SharedColumn {
  const values = valuesOf(records, schema.name);
  const known = sharedColumns.get(values);
  if (known?.name === schema.name && known.kind === schema.kind && known.levels === schema.levels) return known;
  const column = new SharedColumn(schema, values);
  sharedColumns.set(values, column);
  return column;
}

/** The named variables as a learner's inputs, with each row's group as its stratum. */
export function featuresOf(layout: Layout, records: Records, names: readonly string[]): Features {
  return {
    rowCount: records.group.length,
    columns: names.map((name) => sharedColumn(schemaOf(layout, name), records)),
    strata: records.group,
  };
}
