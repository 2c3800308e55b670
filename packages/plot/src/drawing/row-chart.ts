// A chart with one labelled row per item. On a narrow page each label goes above its row.
import * as Plot from "@observablehq/plot";
import { type Block, placed } from "./blocks.js";
import { type Content, markup } from "./markup.js";
import { MUTED, WASH } from "./palette.js";
import { type LabelledAxis, panel } from "./panel.js";
import { textAt, textWidth, wrap } from "./text.js";

export interface Row {
  readonly label: string;
  /** The row's numbers, written out. */
  readonly value: string;
  readonly bold?: boolean;
}

export interface RowChart {
  readonly rows: readonly Row[];
  readonly x: LabelledAxis;
  /** Values marked by a vertical line, such as zero. */
  readonly references?: readonly number[];
  readonly referenceStyle?: Plot.RuleXOptions;
  /** `y` gives the position of a row's middle, in pixels down from the top. */
  readonly marks: (y: (row: number) => number, labelsBeside: boolean) => readonly Plot.Markish[];
}

const VALUE_SIZE = 11;
const SPACE = 10;
const LEADING = 14;
const MOST_LABEL_LINES = 3;

export function rowChart(
  { rows, x, marks, references = [], referenceStyle = { stroke: MUTED } }: RowChart,
  width: number,
): Block {
  const valueWidth = Math.max(...rows.map(({ value, bold }) => textWidth(value, { size: VALUE_SIZE, bold }))) + SPACE;
  const labelWidth = Math.max(...rows.map(({ label, bold }) => textWidth(label, { bold }))) + SPACE + 4;
  const beside = width - labelWidth - valueWidth >= Math.max(130, 0.38 * width);
  const labelRoom = beside ? labelWidth : Math.max(0.4 * width, width - valueWidth - 8);
  const labels = rows.map(({ label, bold }) => wrap(label, labelRoom, { bold }, MOST_LABEL_LINES));
  const step = beside ? 24 : 28 + LEADING * Math.max(...labels.map((lines) => lines.length));
  const middle = (row: number): number => (row + 1) * step - 12;
  const height = rows.length * step;
  // Where text lies between the rows, the lines leave a gap for it.
  const spans = beside ? [[0, height]] : rows.map((_, row) => [middle(row) - 10, middle(row) + 11]);
  const lines = references.map((x) => Plot.ruleX(spans, { x: () => x, y1: "0", y2: "1", ...referenceStyle }));
  const chart = panel(
    { width: beside ? width - labelWidth - valueWidth : width, height, x, y: { domain: [height, 0], bare: true } },
    [lines, ...marks(middle, beside)],
  );
  const stripes = rows.map((_, row) => row % 2 === 0 && markup`M0 ${row * step}h${width}v${step}H0z`);
  const texts = rows.map(({ value, bold }, row): Content => {
    const y = row * step + (beside ? 12 : 11);
    const valueStyle = { size: VALUE_SIZE, bold, anchor: "end", color: bold ? undefined : MUTED } as const;
    return [
      labels[row].map((line, i) => textAt(4, y + i * LEADING, line, { bold })),
      textAt(width - 4, y, value, valueStyle, width - labelRoom - 8),
    ];
  });
  return {
    content: [markup`<path d="${stripes}" fill="${WASH}"/>`, placed(beside ? labelWidth : 0, 0, chart.content), texts],
    height: chart.height,
  };
}
