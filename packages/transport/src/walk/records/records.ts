import type { Features } from "@fair/quantile";
import { takeValues } from "@fair/quantile/internal";
import { BYSTANDER, type Layout, schemaOf } from "./layout.js";

/** Rows as numbers. Plain data, so that it can be sent to a worker. */
export interface Records {
  readonly group: Int32Array;
  /** Each variable's values or level codes. NaN is missing. */
  readonly values: ReadonlyMap<string, Float64Array>;
  /** What each row's random draws depend on. */
  readonly keys: Float64Array;
  readonly weights?: Float64Array;
  /** Set on training rows: the index of the person's first row. A rank must not rest on rows of the same cluster. */
  readonly clusters?: Int32Array;
}

export function valuesOf(records: Pick<Records, "values">, name: string): Float64Array {
  return records.values.get(name) as Float64Array;
}

/** Of training rows only. */
export function clustersOf(records: Records): Int32Array {
  return records.clusters as Int32Array;
}

export function mapValues<From, To>(map: ReadonlyMap<string, From>, change: (value: From) => To): Map<string, To> {
  return new Map(Array.from(map, ([name, value]) => [name, change(value)]));
}

/** The indices below `count` that pass the test. */
export function rowsWhere(count: number, test: (row: number) => boolean): Int32Array {
  const rows = new Int32Array(count);
  let found = 0;
  for (let row = 0; row < count; row++) if (test(row)) rows[found++] = row;
  return rows.slice(0, found);
}

/** The rows outside the target group that take part. */
export function movingRows(layout: Layout, group: Int32Array): Int32Array {
  return rowsWhere(group.length, (row) => group[row] !== layout.target && group[row] !== BYSTANDER);
}

export function takeRecords(records: Records, rows: ArrayLike<number>): Records {
  return {
    group: takeValues(records.group, rows),
    values: mapValues(records.values, (values) => takeValues(values, rows)),
    keys: takeValues(records.keys, rows),
    weights: records.weights && takeValues(records.weights, rows),
    clusters: records.clusters && takeValues(records.clusters, rows),
  };
}

/** Joins training rows. A variable that the second set lacks is missing in its rows. */
export function joinRecords(first: Records, second: Records): Records {
  const join = (head: Float64Array, tail: Float64Array | undefined): Float64Array => {
    const joined = new Float64Array(head.length + second.group.length).fill(Number.NaN);
    joined.set(head);
    if (tail) joined.set(tail, head.length);
    return joined;
  };
  return {
    group: Int32Array.from([...first.group, ...second.group]),
    values: new Map(Array.from(first.values, ([name, values]) => [name, join(values, second.values.get(name))])),
    keys: join(first.keys, second.keys),
    weights: first.weights && join(first.weights, second.weights),
    clusters: Int32Array.from([...clustersOf(first), ...clustersOf(second).map((row) => row + first.group.length)]),
  };
}

/** The named variables as a learner's inputs, with each row's group as its stratum. */
export function featuresOf(layout: Layout, records: Records, names: readonly string[]): Features {
  return {
    rowCount: records.group.length,
    columns: names.map((name) => ({ ...schemaOf(layout, name), values: valuesOf(records, name) })),
    strata: records.group,
  };
}
