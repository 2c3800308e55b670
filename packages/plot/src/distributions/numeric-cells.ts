import type { Notation } from "@fair/core";
import type { Cell } from "../drawing/blocks.js";
import { formatDay, formatFor, formatPercent } from "../drawing/numbers.js";
import { panel } from "../drawing/panel.js";
import { missingNote, type Trio } from "./comparison.js";
import { mean, shareOutside } from "./sample.js";
import { chooseShape, heightAxis, type Shape } from "./shape.js";

const NOTABLE_SHARE = 0.02;

function caption(trio: Trio, { range, roundedTo, axis }: Shape): string {
  const [baseline, before, after] = trio
    .map(mean)
    .map(axis.style === "date" ? formatDay : formatFor(range[1] - range[0] || range[0]));
  const outside = Math.max(...trio.map((sample) => shareOutside(sample, range)));
  const beyond = outside > NOTABLE_SHARE ? ` Up to ${formatPercent(outside)} lie beyond the axis.` : "";
  const bars = roundedTo ? ` Bars are to the nearest ${Number(roundedTo.toPrecision(1))}.` : "";
  return `Mean ${before} → ${after} (baseline\u00a0${baseline}).${bars}${beyond}${missingNote(trio)}`;
}

/** One untitled cell for each group, on shared axes. */
export function numericCells(trios: readonly Trio[], height: number, notation?: Notation): Omit<Cell, "title">[] {
  if (trios.length === 0) return [];
  const shape = chooseShape([...new Set(trios.flat())], notation);
  const curves = trios.map(shape.curves);
  const y = { ...heightAxis(curves.flat()), bare: !shape.inShares };
  return trios.map((trio, i) => ({
    caption: caption(trio, shape),
    draw: (width) => panel({ width, height, x: shape.axis, y }, shape.marks(curves[i])),
  }));
}
