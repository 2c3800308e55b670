import { type Block, placed } from "./blocks.js";
import { type Markup, markup } from "./markup.js";
import { textAt, textWidth } from "./text.js";

export interface LegendEntry {
  readonly label: string;
  /** Drawn from x = 0 to 20, around y = 0. */
  readonly swatch: Markup;
}

const LABEL_START = 25;
const LINE_HEIGHT = 18;

export function lineEntry(label: string, color: string, dash: string = "none", weight: number = 2): LegendEntry {
  return {
    label,
    swatch: markup`<path d="M0 0h20" stroke="${color}" stroke-width="${weight}" stroke-dasharray="${dash}"/>`,
  };
}

export function boxEntry(label: string, fill: string, stroke: string = "none"): LegendEntry {
  return {
    label,
    swatch: markup`<rect x="2" y="-5.5" width="17" height="11" rx="2" fill="${fill}" stroke="${stroke}"/>`,
  };
}

export function dotEntry(label: string, fill: string, stroke: string = fill): LegendEntry {
  return { label, swatch: markup`<circle cx="12" r="4.5" fill="${fill}" stroke="${stroke}" stroke-width="2"/>` };
}

export function legend(entries: readonly LegendEntry[], width: number): Block {
  let x = 0;
  let line = 0;
  const content = entries.map(({ label, swatch }) => {
    const length = Math.min(width, LABEL_START + textWidth(label));
    if (x > 0 && x + length > width) [x, line] = [0, line + 1];
    const entry = placed(x, (line + 0.5) * LINE_HEIGHT, [
      swatch,
      textAt(LABEL_START, 0, label, {}, width - LABEL_START),
    ]);
    x += length + 14;
    return entry;
  });
  return { content, height: entries.length === 0 ? 0 : (line + 1) * LINE_HEIGHT };
}
