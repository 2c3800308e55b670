// What a figure needs of each group's scores, without any one person's.
import { countAtMost } from "@fair/core/internal";
import type { Study } from "../inputs/study.js";

/** One group's scores, summarised for drawing. */
export interface ScoreCurves {
  /** The group's label. */
  readonly label: string;
  /** The edges of equally wide bins, the same for every group. The end bins also hold any outliers. */
  readonly edges: readonly number[];
  /** The share of the group in each bin. */
  readonly shares: readonly number[];
  /** The same of the twins' scores, when they were scored. */
  readonly twinShares?: readonly number[];
  /** Points of the ROC curve, as [false positive rate, true positive rate]. Empty without both classes of outcome. */
  readonly roc: readonly (readonly [number, number])[];
}

/** A point is kept once the curve has moved this far, in both rates together: about two pixels. */
const ROC_STEP = 0.01;
/** Enough to show a shape, and few enough for a group of a few hundred. */
const BINS = 25;
/** The share at each end that may not stretch the axis. */
const OUTLIERS = 0.002;

/** Whole scores get bins of whole widths, or some bins would hold more values than others. */
function binEdges({ scores, twins, everyone: { rows } }: Study): number[] {
  const sorted = Float64Array.from([...rows].flatMap((row) => [scores[row], (twins?.scores ?? scores)[row]])).sort();
  const isWhole = sorted.every(Number.isInteger);
  const isFew = isWhole && sorted[sorted.length - 1] - sorted[0] < BINS;
  const skipped = isFew ? 0 : Math.floor(OUTLIERS * sorted.length);
  const [low, high] = [sorted[skipped], sorted[sorted.length - 1 - skipped]];
  const [start, span] = isWhole || low === high ? [low - 0.5, high - low + 1] : [low, high - low];
  const width = isWhole ? Math.ceil(span / BINS) : span / BINS;
  return Array.from({ length: (isWhole ? Math.ceil(span / width) : BINS) + 1 }, (_, i) => start + i * width);
}

function sharesOf(scores: Float64Array, rows: Int32Array, weights: Float64Array, edges: readonly number[]): number[] {
  const inner = Float64Array.from(edges.slice(1, -1));
  const total = rows.reduce((sum, row) => sum + weights[row], 0);
  const shares = edges.slice(1).fill(0);
  for (const row of rows) shares[countAtMost(inner, scores[row])] += weights[row] / total;
  return shares;
}

function rocOf({ scores, scale, outcome, weights }: Study, rows: Int32Array): [number, number][] {
  const classOf = (row: number): number => Number(outcome?.values[row] === outcome?.positive?.value);
  const [totals, passed] = [new Float64Array(2), new Float64Array(2)];
  const best = rows.toSorted((a, b) => (scale.isLow ? scores[a] - scores[b] : scores[b] - scores[a]));
  for (const row of best) totals[classOf(row)] += weights[row];
  if (!outcome?.positive || totals.includes(0)) return [];
  const points: [number, number][] = [[0, 0]];
  let previous = points[0];
  for (const [i, row] of best.entries()) {
    passed[classOf(row)] += weights[row];
    if (scores[best[i + 1]] === scores[row]) continue;
    const point: [number, number] = [passed[0] / totals[0], passed[1] / totals[1]];
    const last = points[points.length - 1];
    // The point before a long step is a corner, which a line from further back would cut.
    if (previous !== last && point[0] + point[1] - last[0] - last[1] > ROC_STEP) points.push(previous);
    previous = point;
  }
  return [...points, previous];
}

export function scoreCurves(study: Study): ScoreCurves[] {
  const { scores, twins, weights } = study;
  const edges = binEdges(study);
  return study.groups.map(({ label, rows }) => ({
    label,
    edges,
    shares: sharesOf(scores, rows, weights, edges),
    ...(twins && { twinShares: sharesOf(twins.scores, rows, weights, edges) }),
    roc: rocOf(study, rows),
  }));
}
