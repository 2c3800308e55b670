// Metrics in a reviewer's words, and as tables.
import { type Content, markup } from "../drawing/markup.js";
import { formatCount, formatFor } from "../drawing/numbers.js";
import { aside, table } from "../report/parts.js";
import type { AuditValue } from "./input.js";

/** In the order of the tables. */
const WORDS = new Map([
  ["demographicParityRatio", "Lowest selection rate over the highest"],
  ["demographicParityDifference", "Highest selection rate minus the lowest"],
  ["totalVariation", "Total variation between the groups"],
  ["equalOpportunity", "Highest true positive rate minus the lowest"],
  ["equalizedOdds", "Widest range of true or false positive rates"],
  ["calibration", "Largest calibration error"],
  ["selectionRate", "Selection rate"],
  ["meanScore", "Mean score"],
  ["meanOutcome", "Mean outcome"],
  ["truePositiveRate", "True positive rate"],
  ["falsePositiveRate", "False positive rate"],
  ["falseNegativeRate", "False negative rate"],
  ["falseDiscoveryRate", "False discovery rate"],
  ["falseOmissionRate", "False omission rate"],
  ["precision", "Precision"],
  ["accuracy", "Accuracy"],
  ["auc", "Area under the ROC curve"],
  ["meanAbsoluteError", "Mean absolute error"],
  ["rootMeanSquaredError", "Root mean squared error"],
  ["calibrationError", "Calibration error"],
  ["flipped", "Share of decisions that flip"],
  ["flippedToPositive", "Share where only the twin is favored"],
  ["flippedToNegative", "Share where only the person is favored"],
  ["meanChange", "Mean change in score"],
  ["meanAbsoluteChange", "Mean size of the change in score"],
  ["truePositiveRateChange", "Change in true positive rate"],
  ["falsePositiveRateChange", "Change in false positive rate"],
  ["flipChance", "Mean chance of a flip"],
  ["alwaysFlipped", "Share that flips in every draw"],
  ["hangsOnDraw", "Share that hangs on the draw"],
  ["changedByRedraw", "Share that another draw changes"],
]);

/** As many columns of numbers with intervals as fit a printed page. */
const GROUPS_ACROSS = 4;
const MOST_GROUPS = 48;

export function metricWords(metric: string): string {
  const rate = WORDS.get(metric.replace(/Ratio$/, ""));
  return WORDS.get(metric) ?? (rate ? `${rate} over the baseline's` : metric);
}

/** A metric of a group or of the worst case, if it has one of that name. */
export function metricOf(holder: object | undefined, metric: string): AuditValue | undefined {
  const found = holder && Reflect.get(holder, metric);
  return found?.value === undefined ? undefined : found;
}

export function metricsIn(holders: readonly object[]): string[] {
  return [...WORDS.keys()].filter((metric) => holders.some((one) => typeof metricOf(one, metric)?.value === "number"));
}

/** Three decimals, or more where those would show nothing. */
export function formatMetric(value: number): string {
  const size = Math.abs(value);
  return size > 0 && size < 0.001
    ? formatFor(10 * size)(Number(value.toPrecision(2)))
    : formatFor(Math.max(0.1, size / 100))(value);
}

export function valueCell({ value, interval }: AuditValue, floor?: AuditValue): Content {
  if (value === null) return "undefined";
  return [
    formatMetric(value),
    interval && markup`<small>${formatMetric(interval[0])} to ${formatMetric(interval[1])}</small>`,
    typeof floor?.value === "number" && markup`<small>placebo ${formatMetric(floor.value)}</small>`,
  ];
}

interface Column {
  readonly label: string;
  readonly rows?: number;
}

/** A metric to a row and a group to a column. `floors` are in the order of `groups`. */
export function metricTables(groups: readonly Column[], floors: readonly object[] = []): Content {
  const shown = groups.slice(0, MOST_GROUPS);
  const columns = shown.map((group, k) => ({
    head: group.rows === undefined ? group.label : `${group.label} (${formatCount(group.rows)})`,
    numeric: true,
    cell: (metric: string) => valueCell(metricOf(group, metric) ?? { value: null }, metricOf(floors[k], metric)),
  }));
  const tables = Array.from({ length: Math.ceil(columns.length / GROUPS_ACROSS) }, (_, k) =>
    table(metricsIn(shown), [
      { head: "Metric", cell: metricWords },
      ...columns.slice(k * GROUPS_ACROSS, (k + 1) * GROUPS_ACROSS),
    ]),
  );
  return [
    tables,
    groups.length > MOST_GROUPS && aside(`The first ${MOST_GROUPS} columns of ${groups.length} are shown.`),
  ];
}
