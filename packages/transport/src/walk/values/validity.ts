// Measures which values a variable takes, and what its parents have to do with that.
import type { Column, ColumnSchema } from "@fair/core";
import { FEWEST_PEOPLE } from "@fair/core/internal";
import { takeValues, tally } from "@fair/quantile/internal";
import type { Validity } from "../mechanism/mechanism.js";
import { rowsByGroup, rowsOfPeople, rowsWhere } from "../records/records.js";
import { type Anchor, FEWEST_OFF_ANCHOR, findAnchor } from "./anchor.js";
import { findBounds } from "./find-bounds.js";
import { findDependence } from "./find-dependence.js";
import { findHabit } from "./habit.js";
import { groupSupport, measureSupport } from "./measure-support.js";
import type { Support } from "./support.js";

/** The rows of all groups that have a value of one variable. */
export interface Observations {
  readonly target: ColumnSchema;
  readonly y: Float64Array;
  readonly x: { readonly columns: readonly Column[]; readonly strata: Int32Array };
  /** Causes that a bound may name, though no learner reads them. */
  readonly alsoCauses?: readonly Column[];
  readonly weights?: Float64Array;
  readonly clusters: Int32Array;
}

/** A group of too few people gets the others' mean, since its own would tell of them. A wild value counts as the range's end. */
function groupSpreads({ x, y, weights }: Observations, { min, max }: Support, sizes: readonly number[]): Float64Array {
  const [totals, means, squares] = [0, 1, 2].map(() => new Float64Array(sizes.length));
  for (let row = 0; row < y.length; row++) {
    const group = x.strata[row];
    const weight = weights?.[row] ?? 1;
    const value = Math.min(Math.max(y[row], min), max);
    const deviation = value - means[group];
    totals[group] += weight;
    means[group] += (weight * deviation) / totals[group];
    squares[group] += weight * deviation * (value - means[group]);
  }
  const spreads = squares.map((sum, group) => Math.sqrt(sum / totals[group]));
  const known = spreads.filter((_, group) => sizes[group] >= FEWEST_PEOPLE);
  const usual = known.reduce((sum, spread) => sum + spread / known.length, 0);
  return spreads.map((spread, group) => (sizes[group] >= FEWEST_PEOPLE ? spread : usual));
}

/** 1 for the rows that sit at the anchor. */
export function atAnchor({ x, y }: Observations, { parent, offset, offsets }: Anchor): Float64Array {
  const { values } = x.columns.find(({ name }) => name === parent) as Column;
  return y.map((value, row) => Number(value === values[row] + (offsets?.[x.strata[row]] ?? offset)));
}

/** 1 for the rows that show what people off the anchor have: those, and all of a group that has too few of them. */
export function offAnchor(data: Observations, anchor: Anchor): Float64Array {
  const [flags, counts] = [atAnchor(data, anchor), [] as number[]];
  for (const [row, group] of data.x.strata.entries()) counts[group] = (counts[group] ?? 0) + 1 - flags[row];
  return flags.map((flag, row) => Number(!flag || counts[data.x.strata[row]] < FEWEST_OFF_ANCHOR));
}

function flagMembers(people: Int32Array, strata: Int32Array, group?: number): Uint8Array {
  const flags = new Uint8Array(strata.length);
  for (let i = 0; i < people.length; i++) flags[people[i]] = Number(group === undefined || strata[people[i]] === group);
  return flags;
}

/** `target` is the group that twins must resemble. `codes` are the variable's values where `y` holds places in an order. */
export function measureValidity(
  data: Observations,
  {
    groups,
    target,
    codes = data.y,
  }: { readonly groups: number; readonly target: number; readonly codes?: Float64Array },
): Omit<Validity, "variable" | "observed"> {
  const { x, y, target: schema } = data;
  const people = rowsOfPeople({ values: y }, data.clusters);
  const [isPerson, isWitness] = [undefined, target].map((group) => flagMembers(people, x.strata, group));
  const seen = tally(takeValues(y, people));
  const evidence = { y: codes, levels: schema.levels?.length, parents: x.columns, seen, isPerson, isWitness };
  const dependence = findDependence(
    evidence,
    target,
    rowsWhere(y.length, (row) => x.strata[row] === target),
  );
  const isLine = dependence?.lookups[0].shape === "line" && dependence.group === undefined;
  const bounds =
    schema.levels || isLine ? [] : findBounds(y, [...x.columns, ...(data.alsoCauses ?? [])], people, x.strata, groups);
  const anchor = schema.levels || isLine ? undefined : findAnchor(y, x, people, bounds);
  const isOff = anchor && offAnchor(data, anchor);
  const counted = isOff ? people.filter((row) => isOff[row]) : people;
  const all = isOff ? tally(takeValues(y, counted)) : seen;
  const support = measureSupport(schema, all);
  const byGroup = rowsByGroup(x.strata, groups, counted).map((rows) => takeValues(y, rows));
  const groupSupports = byGroup.map((own) => groupSupport(schema, tally(own), all, support));
  const habit = schema.levels || isLine ? undefined : findHabit(byGroup, target, groupSupports[target] ?? support);
  return {
    support,
    ...(habit && { habit }),
    spreads: groupSpreads(
      data,
      support,
      byGroup.map(({ length }) => length),
    ),
    ...(groupSupports.some(Boolean) && { groupSupports }),
    ...(bounds.length > 0 && { bounds }),
    ...(anchor && { anchor }),
    ...(dependence && { dependence }),
  };
}
