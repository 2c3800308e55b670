// Sets each person's twin under a scenario beside their twin as assumed.
import type { Column } from "@fair/core";
import type { People } from "@fair/transport/internal";
import type { VariableShift } from "./results.js";
import type { Walked } from "./trials.js";

/** The mean square of the difference between two people drawn at random, in variances. */
const STRANGERS = 2;

/** The weighted mean over the rows that have a term, and its standard error, for which a person's rows count as one. */
export function averageOver(
  { weights, clusters }: People,
  rows: Int32Array,
  term: (row: number) => number,
): { mean: number; error: number } {
  const people = new Map<number, { sum: number; weight: number }>();
  let [sum, total] = [0, 0];
  for (const row of rows) {
    const [value, weight, person] = [term(row), weights?.[row] ?? 1, clusters?.[row] ?? row];
    if (Number.isNaN(value)) continue;
    const own = people.get(person) ?? { sum: 0, weight: 0 };
    people.set(person, { sum: own.sum + weight * value, weight: own.weight + weight });
    sum += weight * value;
    total += weight;
  }
  const mean = sum / (total || 1);
  let squares = 0;
  for (const own of people.values()) squares += (own.sum - own.weight * mean) ** 2;
  return { mean, error: Math.sqrt(squares) / (total || 1) };
}

/** A scenario's twins in one variable, in the rows and level codes of the assumed fit. One that its graph lacks stays. */
export function valuesIn({ twins, places }: Walked, observed: Column): Float64Array {
  const column: Column | undefined = twins.column(observed.name);
  if (!column) return observed.values;
  const codes = column.levels?.map((level) => observed.levels?.indexOf(level) as number);
  return Float64Array.from(places, (place) => codes?.[column.values[place]] ?? column.values[place] ?? Number.NaN);
}

/** For unordered levels, half of the chance that two people differ, which for two levels is the variance. */
function varianceOf(people: People, { kind, levels = [], values }: Column): number {
  const everyone = Int32Array.from(values.keys()).filter((row) => !Number.isNaN(values[row]));
  const mean = (term: (value: number) => number): number =>
    averageOver(people, everyone, (row) => term(values[row])).mean;
  if (kind === "nominal") {
    const totals = levels.map(() => 0);
    for (const row of everyone) totals[values[row]] += people.weights?.[row] ?? 1;
    const total = totals.reduce((sum, weight) => sum + weight, 0);
    return (1 - mean((code) => totals[code] / total)) / STRANGERS;
  }
  const center = mean((value) => value);
  return mean((value) => (value - center) ** 2);
}

/** Gives one variable's shift under any scenario, among any of the people. */
export function shiftMeasurer(assumed: Walked, name: string): (other: Walked, rows: Int32Array) => VariableShift {
  const { people } = assumed.twins;
  const observed = people.column(name);
  const before = assumed.twins.column(name).values;
  const variance = varianceOf(people, observed);
  return (other, rows) => {
    const after = valuesIn(other, observed);
    const differs = (row: number): number => Number(!Object.is(before[row] + 0, after[row] + 0));
    const square = (row: number): number =>
      observed.kind === "nominal" ? differs(row) : (before[row] - after[row]) ** 2;
    // A blank is as far from any value as a stranger's is.
    const scaled = (row: number): number =>
      Number.isNaN(before[row] + after[row]) ? STRANGERS * differs(row) : square(row) / (variance || 1);
    return {
      name,
      changed: averageOver(people, rows, differs).mean,
      ...(!observed.levels && { change: Math.sqrt(averageOver(people, rows, square).mean) }),
      shift: Math.sqrt(averageOver(people, rows, scaled).mean),
    };
  };
}
