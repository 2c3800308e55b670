// One Observable Plot chart, as a block. Users' text never passes through Plot or a DOM.
import * as Plot from "@observablehq/plot";
import { createDocument } from "#document";
import type { Block } from "./blocks.js";
import { type Content, markup, pixels } from "./markup.js";
import { type Axis, chooseTicks, type Range, TICK_SIZE, type Ticks } from "./numbers.js";
import { GRAY, INK, MUTED, RULE } from "./palette.js";
import { textAt } from "./text.js";

export interface LabelledAxis extends Axis {
  readonly label?: string;
  /** Leaves out the ticks. */
  readonly bare?: boolean;
}

export interface PanelShape {
  readonly width: number;
  /** The height of the plotting area, without its axes. */
  readonly height: number;
  readonly x: LabelledAxis;
  readonly y: LabelledAxis;
  /** Draws a frame that hides marks just beyond it, in place of grid lines. */
  readonly framed?: boolean;
}

export interface Scale {
  readonly toPixel: (value: number) => number;
  readonly toValue: (pixel: number) => number;
}

export interface Panel extends Block {
  readonly x: Scale;
  readonly y: Scale;
}

/** How far beyond a frame marks are painted over. A clip path would need an id. */
export const HIDDEN = 10;
const GEOMETRY = /^(d|transform|c?[xy][12]?|width|height)$/;
const NO_TICKS: Ticks = { values: [], format: String, width: 0 };

/** Writes Plot's elements as XML, which `outerHTML` is not, with coordinates rounded. */
function serialize(node: Node): Content {
  if (node.nodeType === node.TEXT_NODE) return node.textContent ?? "";
  const { localName, attributes, childNodes } = node as Element;
  if (localName === "style") return false;
  const written = Array.from(attributes)
    .filter(({ name }) => !name.startsWith("aria-"))
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .map(({ name, value }) => {
      const short = GEOMETRY.test(name) ? value.replace(/-?\d+\.\d+(e-?\d+)?/g, (n) => pixels(Number(n))) : value;
      return markup` ${name}="${short}"`;
    });
  if (childNodes.length === 0) return markup`<${localName}${written}/>`;
  return markup`<${localName}${written}>${Array.from(childNodes, serialize)}</${localName}>`;
}

function linear([low, high]: Range, [start, end]: Range): Scale {
  return {
    toPixel: (value) => start + ((value - low) / (high - low)) * (end - start),
    toValue: (pixel) => low + ((pixel - start) / (end - start)) * (high - low),
  };
}

/** Keeps a label at either end of the axis inside the panel. */
function xTickLabels(ticks: Ticks, scale: Scale, top: number, width: number): Content {
  return ticks.values.map((value) => {
    const x = Math.max(ticks.width / 2 - 4, Math.min(width - ticks.width / 2 + 4, scale.toPixel(value)));
    return textAt(x, top + 12, ticks.format(value), { size: TICK_SIZE, color: MUTED, anchor: "middle" });
  });
}

export function panel({ width, height, x, y, framed }: PanelShape, marks: readonly Plot.Markish[]): Panel {
  const yTicks = y.bare ? NO_TICKS : chooseTicks(y, height, "up");
  const left = y.bare ? 6 : Math.ceil(yTicks.width) + 8;
  const right = width - 8;
  const top = y.label ? 22 : y.bare ? 0 : 6;
  const bottom = top + height;
  const xTicks = x.bare ? NO_TICKS : chooseTicks(x, right - left, "across");
  const scales = { x: linear(x.domain, [left, right]), y: linear(y.domain, [bottom, top]) };
  const chart = Plot.plot({
    document: createDocument(),
    width,
    height: bottom,
    margin: 0,
    marginLeft: left,
    marginRight: width - right,
    marginTop: top,
    x: { type: "linear", domain: x.domain, axis: null },
    y: { type: "linear", domain: y.domain, axis: null },
    color: { type: "identity" },
    marks: framed
      ? [
          ...marks,
          Plot.frame({ stroke: "#fff", strokeWidth: HIDDEN, inset: -HIDDEN / 2 }),
          Plot.frame({ stroke: GRAY }),
        ]
      : [...marks],
  });
  const gridLines = yTicks.values.map(
    (value) => markup`M${left} ${scales.y.toPixel(value)}H${framed ? left - 3 : right}`,
  );
  const tickLines = xTicks.values.map((value) => markup`M${scales.x.toPixel(value)} ${bottom}v4`);
  const label = { size: TICK_SIZE, color: INK };
  const axes = [
    !y.bare && markup`<path d="${gridLines}" stroke="${RULE}" stroke-opacity=".45"/>`,
    !x.bare && markup`<path d="M${left} ${bottom}H${right}${tickLines}" stroke="${RULE}"/>`,
  ];
  const drawn = Array.from(chart.childNodes, serialize);
  const content = [
    framed ? [drawn, axes] : [axes, drawn],
    xTickLabels(xTicks, scales.x, bottom, width),
    yTicks.values.map((value) =>
      textAt(left - 5, scales.y.toPixel(value), yTicks.format(value), { size: TICK_SIZE, color: MUTED, anchor: "end" }),
    ),
    !!y.label && textAt(0, 7, `↑ ${y.label}`, label, width),
    !!x.label && textAt(right, bottom + 27, `${x.label} →`, { ...label, anchor: "end" }, right),
  ];
  return { content, height: bottom + (x.bare ? 0 : 19) + (x.label ? 15 : 0), ...scales };
}
