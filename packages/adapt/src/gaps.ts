import { type ColumnSchema, FairError, type Label } from "@fair/core";
import { cellNumber } from "@fair/core/internal";
import { groupLabels, type Layout, positiveLevel, type Records, schemaOf, valuesOf } from "@fair/transport/internal";

/** The baseline's mean outcome minus one group's: the total variation. */
export interface Gap {
  /** The group's label. */
  readonly group: string;
  /** The level whose share is compared, when the outcome is not compared by its mean. */
  readonly level?: string;
  /** The gap in the data as given. */
  readonly before: number;
  /** The gap once the group is adapted. */
  readonly after: number;
}

/** One number that an outcome is compared by. */
export interface Measure {
  readonly level?: string;
  readonly of: (value: number) => number;
}

function measuresOf(schema: ColumnSchema, positive: Label | undefined): Measure[] {
  const { kind, levels } = schema;
  const named = positiveLevel(schema, positive);
  if (!levels) return [{ of: (value) => value }];
  const share = (code: number): Measure => ({ level: levels[code], of: (value) => Number(value === code) });
  if (positive !== undefined) return [share(named as number)];
  if (levels.join() === "false,true") return [share(1)];
  const numbers = levels.map(cellNumber);
  if (kind === "nominal" || numbers.some(Number.isNaN)) return levels.map((_, code) => share(code));
  return [{ of: (code) => numbers[code] }];
}

/** How the outcome is compared: by its mean, by the share of its positive level, or by the share of each level. */
export function outcomeMeasures(layout: Layout, positive: Label | undefined): Measure[] {
  if (layout.outcome !== undefined) return measuresOf(schemaOf(layout, layout.outcome), positive);
  if (positive === undefined) return [];
  throw new FairError(
    "invalid-option",
    'The option "positive" names a level of the outcome, so it needs "outcome" too.',
  );
}

/** Each group's weighted mean of a measure, over the rows that have a value. */
export function groupMeans(
  layout: Layout,
  { group, weights }: Records,
  values: Float64Array,
  measure: Measure,
): Float64Array {
  const [means, totals] = [0, 1].map(() => new Float64Array(layout.groups.length));
  for (let row = 0; row < group.length; row++) {
    const weight = weights?.[row] ?? 1;
    if (Number.isNaN(values[row]) || weight === 0) continue;
    totals[group[row]] += weight;
    means[group[row]] += (weight * (measure.of(values[row]) - means[group[row]])) / totals[group[row]];
  }
  return means.map((mean, index) => (totals[index] > 0 ? mean : Number.NaN));
}

/** `twins` holds the adapted values of the variables that moved. */
export function measureGaps(
  layout: Layout,
  records: Records,
  twins: Records["values"],
  measures: readonly Measure[],
): Gap[] {
  if (layout.outcome === undefined) return [];
  const observed = valuesOf(records, layout.outcome);
  const adapted = twins.get(layout.outcome) ?? observed;
  const means = measures.map((measure) =>
    [observed, adapted].map((values) => groupMeans(layout, records, values, measure)),
  );
  return groupLabels(layout).flatMap((group, index) => {
    if (index === layout.target) return [];
    return measures.map(({ level }, i): Gap => {
      const [before, after] = means[i].map((mean) => mean[layout.target] - mean[index]);
      return { group, ...(level !== undefined && { level }), before, after };
    });
  });
}
