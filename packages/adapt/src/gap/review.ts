// The pay review: each person against what is expected, and the raises that close the gaps.
import { type Table, type TableColumn, takeRows } from "@fair/core";
import { foldName, getColumn } from "@fair/core/internal";
import { standardDeviation } from "@fair/metrics/internal";
import { takeValues } from "@fair/quantile/internal";
import type { Comparison } from "./estimator/comparison.js";
import type { Estimate } from "./estimator/interval.js";
import { dot } from "./estimator/vectors.js";
import type { Expectations } from "./expected.js";
import { closingRaises } from "./raises.js";
import type { Budget } from "./results.js";
import type { Study } from "./study.js";

/** Amounts are rounded to this many digits of the outcome's spread, and at most to whole numbers. */
const DIGITS = 4;

export class Review {
  private readonly round: (value: number) => number;
  private readonly expectations: Expectations;
  private readonly shortfalls: Float64Array;
  private readonly raises: Float64Array;
  /** Whether a row's adjusted gap covers it. The baseline's rows are the measure, and all count. */
  private readonly compared: boolean[];

  constructor(
    private readonly study: Study,
    { expected, low, high }: Expectations,
  ) {
    const { outcome, rows, people, baseline } = study;
    const spread = standardDeviation(Array.from(takeValues(outcome, rows))) || 1;
    const factor = 10 ** Math.max(0, DIGITS - 1 - Math.floor(Math.log10(spread)));
    this.round = (value) => Math.round(value * factor) / factor + 0;
    this.expectations = { expected: expected.map(this.round), low: low.map(this.round), high: high.map(this.round) };
    this.shortfalls = this.expectations.expected.map((value, row) => this.round(value - outcome[row]));
    this.raises = outcome.map(() => 0);
    this.compared = Array.from(people.group, (group, row) => group === baseline && !Number.isNaN(outcome[row]));
  }

  /** Grants the raises that close one group's gap, and returns them for the comparison's rows. */
  close({ pair: { rows }, members }: Comparison, gap: number): Float64Array {
    const raises = closingRaises(takeValues(this.shortfalls, rows), members, gap).map(this.round);
    for (const [i, row] of rows.entries()) {
      if (members[i] === 0) continue;
      this.raises[row] = raises[i];
      this.compared[row] = true;
    }
    return raises;
  }

  /** The ends of a range are rounded, and someone who sits on one is not below it. */
  isBelow(row: number): boolean {
    return this.round(this.study.outcome[row]) < this.expectations.low[row];
  }

  /** One row for each of the input's that was not dropped. An index among the rows that `where` kept would point to someone else. */
  toTable(id: string | undefined, { lines, indices }: Table): Table {
    const { people, groups, outcome } = this.study;
    const orBlank = (values: Float64Array): unknown[] => Array.from(values, (one) => (Number.isNaN(one) ? null : one));
    const named = {
      [lines ? "line" : "row"]: Array.from(people.kept, (row) => (lines ?? indices)?.[row] ?? row),
      group: Array.from(people.group, (group) => groups[group]),
      actual: orBlank(outcome),
      ...this.expectations,
      shortfall: orBlank(this.shortfalls),
      raise: this.raises,
      below: Array.from(outcome, (_, row) => this.isBelow(row)),
      compared: this.compared,
    };
    const columns: TableColumn[] = Object.entries(named).map(([name, cells]) => ({ name, cells }));
    if (id !== undefined) {
      const ids = getColumn(people.table, id);
      columns.unshift(
        [...Object.keys(named), "line", "row"].includes(foldName(ids.name)) ? { ...ids, name: "id" } : ids,
      );
    }
    const firsts = people.kept.map((_, row) => row).filter((row) => people.kept[row] !== people.kept[row - 1]);
    return takeRows({ columns, rowCount: outcome.length }, firsts);
  }
}

/** The gap is a mean over the people who are compared, so closing it costs the gap for each of them. */
export function budgetOf({ pair, members }: Comparison, { value, interval }: Estimate, raises?: Float64Array): Budget {
  const people = dot(members.map(Math.sign), pair.weights);
  const cost = (gap: number): number => Math.max(0, gap) * people;
  const closed = raises ? dot(members, raises) : Math.max(0, value);
  return {
    value: cost(closed),
    interval: [cost(interval[0]), cost(interval[1])],
    after: { value: value - closed, interval: [interval[0] - closed, interval[1] - closed] },
    ...(raises && { raised: dot(raises.map(Math.sign), pair.counts) }),
  };
}
