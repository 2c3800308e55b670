// Text is measured from a table, not by a browser, so that a figure is the same wherever it is drawn.
import { type Markup, markup } from "./markup.js";
import { INK } from "./palette.js";

/** These three fonts share their letter widths. */
export const FONT = "Helvetica, Arial, 'Liberation Sans', sans-serif";
export const FONT_SIZE = 12;

const LETTER_WIDTHS: readonly (readonly [RegExp, number])[] = [
  [/[\p{M}\p{Cf}]/u, 0],
  [/[ijl'|]/, 0.23],
  [/[ ft.,:;!I/·[\]]/, 0.28],
  [/[r()\-"]/, 0.34],
  [/[cksvxyzJ]/, 0.5],
  [/[mwM%]/, 0.86],
  [/[W@]/, 1],
  [/[\p{Lu}&]/u, 0.73],
  [/[\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}!-~−±“”’–]/u, 0.57],
];
const WIDEST = 1.05;
const BOLD_WIDENING = 1.09;
/** No line holds more letters than this, so longer text need not be measured. */
const LONGEST_LINE = 800;

export interface TextStyle {
  readonly size?: number;
  readonly bold?: boolean;
  readonly color?: string;
  readonly anchor?: "middle" | "end";
  /** A white rim, for text over lines. */
  readonly halo?: boolean;
}

function letterWidth(letter: string, { size = FONT_SIZE, bold }: TextStyle): number {
  const width = LETTER_WIDTHS.find(([letters]) => letters.test(letter))?.[1] ?? WIDEST;
  return width * size * (bold ? BOLD_WIDENING : 1);
}

export function textWidth(text: string, style: TextStyle = {}): number {
  return Array.from(text.slice(0, LONGEST_LINE)).reduce((sum, letter) => sum + letterWidth(letter, style), 0);
}

function fitting(letters: readonly string[], width: number, style: TextStyle): string[] {
  let used = 0;
  const end = letters.findIndex((letter) => {
    used += letterWidth(letter, style);
    return used > width + 0.01;
  });
  return letters.slice(0, end < 0 ? letters.length : end);
}

/** Cuts from the middle, because long names often differ only in their endings. */
export function shorten(text: string, width: number, style: TextStyle = {}): string {
  if (textWidth(text, style) <= width + 0.01) return text;
  const room = width - textWidth("…", style);
  const head = fitting(Array.from(text.slice(0, LONGEST_LINE)), room * 0.6, style);
  const tail = fitting(Array.from(text.slice(-LONGEST_LINE)).reverse(), room * 0.4, style);
  return `${head.join("")}…${tail.reverse().join("")}`;
}

/** Breaks at spaces, or inside a word that is longer than a line. The last line is shortened. */
export function wrap(text: string, width: number, style: TextStyle = {}, mostLines: number = 8): string[] {
  const lines: string[] = [];
  let rest = text;
  while (lines.length < mostLines - 1 && textWidth(rest, style) > width + 0.01) {
    const fits = fitting(Array.from(rest.slice(0, LONGEST_LINE)), width, style).join("");
    const space = rest.lastIndexOf(" ", fits.length);
    const end = space > 0 ? space : Math.max(1, fits.length);
    lines.push(rest.slice(0, end));
    rest = rest.slice(end).trimStart();
  }
  return [...lines, shorten(rest, width, style)];
}

const RIGHT_TO_LEFT =
  /[\p{sc=Arabic}\p{sc=Hebrew}](?:[\p{sc=Arabic}\p{sc=Hebrew}\p{M}\s]*[\p{sc=Arabic}\p{sc=Hebrew}\p{M}])?/gu;

/** A right-to-left name would otherwise turn the numbers after it around, so that "3 → 5" showed as "5 → 3". */
function inReadingOrder(text: string): string {
  return text.replace(/\p{Bidi_Control}/gu, "").replace(RIGHT_TO_LEFT, "$&\u200e");
}

/** One line, centred vertically on `y`. Given `room`, it is shortened to fit and shows in full on hover. */
export function textAt(x: number, y: number, text: string, style: TextStyle = {}, room?: number): Markup {
  const { size = FONT_SIZE, bold, color = INK, anchor, halo } = style;
  const shown = room === undefined ? text : shorten(text, room, style);
  const attributes = [
    size !== FONT_SIZE && markup` font-size="${size}"`,
    bold && markup` font-weight="bold"`,
    color !== INK && markup` fill="${color}"`,
    anchor && markup` text-anchor="${anchor}"`,
    halo && markup` stroke="#fff" stroke-width="3.5" stroke-linejoin="round" paint-order="stroke"`,
  ];
  const hover = shown !== text && markup`<title>${text.slice(0, LONGEST_LINE)}</title>`;
  return markup`<text x="${x}" y="${y + 0.35 * size}"${attributes}>${inReadingOrder(shown)}${hover}</text>`;
}
