import { FairError } from "@fair/core";
import { checkOptions, is, type OptionRules } from "@fair/core/internal";
import { type Block, note, paragraph, placed, stack } from "./blocks.js";
import { type LegendEntry, legend } from "./legend.js";
import { markup } from "./markup.js";
import { INK } from "./palette.js";
import { FONT, FONT_SIZE } from "./text.js";

/** The options of every figure. */
export interface FigureOptions {
  /** The width in pixels, from 280 to 4000. The height follows from the content. Default: 680. */
  readonly width?: number;
  /** Replaces the figure's own title. An empty one leaves out the caption too. */
  readonly title?: string;
}

export const DEFAULT_WIDTH = 680;
export const MARGIN = 10;

export const figureRules: OptionRules<FigureOptions> = {
  width: { expected: "a number from 280 to 4000", accepts: (v) => typeof v === "number" && v >= 280 && v <= 4000 },
  title: is.text,
};

export function innerWidth({ width = DEFAULT_WIDTH }: FigureOptions): number {
  return width - 2 * MARGIN;
}

/** Checks a figure's options, and gives the width left for its content. */
export function contentWidth<Options extends FigureOptions>(
  owner: string,
  options: Options,
  ownRules: OptionRules<Omit<Options, keyof FigureOptions>>,
): number {
  checkOptions(owner, options, { ...figureRules, ...ownRules } as OptionRules<Options>);
  return innerWidth(options);
}

/** Refuses input of the wrong shape. `expected` completes "plotGaps needs …". */
export function demand(holds: unknown, owner: string, expected: string): asserts holds {
  if (!holds) throw new FairError("invalid-input", `${owner} needs ${expected}.`);
}

/** Whether a value is a list of objects that all have the given keys. */
export function isListOf(value: unknown, ...keys: readonly string[]): boolean {
  return Array.isArray(value) && value.every((item) => is.object.accepts(item) && keys.every((key) => key in item));
}

export interface Heading {
  readonly title: string;
  /** How to read the figure. It is drawn under the title and read out after it. */
  readonly caption?: string;
  readonly legend?: readonly LegendEntry[];
}

export interface Frame {
  /** How far below the top of the SVG the body starts. */
  readonly bodyTop: number;
  readonly around: (body: Block, footnote?: string) => string;
}

/** Uses no ids, classes or style sheets, so that figures can share a page with anything. */
export function createFrame(heading: Heading, options: FigureOptions): Frame {
  const { width = DEFAULT_WIDTH, title = heading.title } = options;
  const inner = innerWidth(options);
  const { caption = "" } = heading;
  const head = stack(
    [
      paragraph(title, inner, { size: 15, bold: true }, 3),
      title !== "" && note(caption, inner),
      legend(heading.legend ?? [], inner),
    ],
    4,
  );
  const gap = 10;
  const label = `${title || heading.title}. ${caption}`.trim().slice(0, 1000);
  const around = (body: Block, footnote: string = ""): string => {
    const page = stack([head, body, note(footnote, inner)], gap);
    const height = Math.ceil(page.height + 2 * MARGIN);
    return markup`<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="${label}" width="${width}"
      height="${height}" viewBox="0 0 ${width} ${height}" font-family="${FONT}" font-size="${FONT_SIZE}" fill="${INK}"
      style="max-width:100%;height:auto"><rect width="100%" height="100%" fill="#fff"/>${placed(MARGIN, MARGIN, page.content)}</svg>`
      .source;
  };
  return { bodyTop: MARGIN + (head.height && head.height + gap), around };
}

export function figure(heading: Heading, options: FigureOptions, body: Block, footnote?: string): string {
  return createFrame(heading, options).around(body, footnote);
}
