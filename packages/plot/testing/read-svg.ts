// Reads a figure back as a reader would: marks are measured against the labels on its axes.
import { SaxesParser } from "saxes";

export interface Element {
  readonly tag: string;
  readonly attributes: Record<string, string>;
  /** Its own attributes over those of its ancestors. */
  readonly style: Record<string, string>;
  /** The sum of the translations that apply to it. */
  readonly offset: readonly [number, number];
  text: string;
}

/** Every element in order. Throws on anything that is not well-formed XML. */
export function readSvg(svg: string): Element[] {
  const elements: Element[] = [];
  const open: Element[] = [];
  const parser = new SaxesParser();
  parser.on("opentag", ({ name, attributes }) => {
    const { style, offset = [0, 0] } = open.at(-1) ?? {};
    const [x = 0, y = 0] = numbersIn(attributes.transform ?? "");
    open.push({
      tag: name,
      attributes,
      style: { ...style, ...attributes },
      offset: [offset[0] + x, offset[1] + y],
      text: "",
    });
    elements.push(open[open.length - 1]);
  });
  parser.on("text", (text) => {
    open[open.length - 1].text += text;
  });
  parser.on("closetag", () => open.pop());
  parser.write(svg).close();
  return elements;
}

export function numbersIn(text: string): number[] {
  return (text.match(/-?\d+(\.\d+)?/g) ?? []).map(Number);
}

export function textsOf(svg: string): string[] {
  return readSvg(svg).flatMap(({ tag, text }) => (tag === "text" ? [text] : []));
}

/** The marks of one kind and colour that Plot drew, which leaves out the legend's swatches. */
export function marksOf(svg: string, tag: string, color: string): Element[] {
  return readSvg(svg).filter(
    (element) =>
      element.tag === tag &&
      (element.style.fill === color || element.style.stroke === color) &&
      ("cy" in element.attributes || (tag !== "circle" && element.attributes.height !== "11")),
  );
}

export function xOf({ attributes, offset }: Element, name: string): number {
  return Number(attributes[name]) + offset[0];
}

/** From pixels to values, by two neighbouring labels in the middle of a figure's one horizontal axis. */
export function horizontalAxis(svg: string): (pixel: number) => number {
  const ticks = readSvg(svg)
    .filter(({ attributes, text }) => attributes["text-anchor"] === "middle" && /^−?[\d.]+%?$/.test(text))
    .filter(({ attributes }) => attributes["font-size"] === "11")
    .map((tick) => ({
      pixel: xOf(tick, "x"),
      value: Number.parseFloat(tick.text.replace("−", "-")) / (tick.text.endsWith("%") ? 100 : 1),
    }));
  const [low, high] = [ticks[1], ticks[ticks.length - 2]];
  return (pixel) => low.value + ((pixel - low.pixel) / (high.pixel - low.pixel)) * (high.value - low.value);
}

/** The values at the two ends of each bar of a colour. */
export function barsOf(svg: string, color: string): [number, number][] {
  const value = horizontalAxis(svg);
  return marksOf(svg, "rect", color).map((bar) => {
    const left = xOf(bar, "x");
    return [value(left), value(left + Number(bar.attributes.width))];
  });
}

export function dotsOf(svg: string, color: string): number[] {
  const value = horizontalAxis(svg);
  return marksOf(svg, "circle", color).map((dot) => value(xOf(dot, "cx")));
}
