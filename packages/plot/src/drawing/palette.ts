// Hues are from Okabe and Ito's colour-blind-safe set. Each use also differs in shape, dash or wording.

export const INK = "#1f2933";
export const MUTED = "#5b6670";
export const RULE = "#c4cad0";
export const WASH = "#f3f5f7";
export const GRAY = "#aab2ba";
export const BLUE = "#0072b2";
export const SKY = "#56b4e9";
export const ORANGE = "#e69f00";
export const VERMILION = "#d55e00";
export const GREEN = "#009e73";
export const PURPLE = "#cc79a7";

export const BEFORE: string = ORANGE;
export const AFTER: string = BLUE;

const SERIES = [BLUE, ORANGE, GREEN, VERMILION, SKY, PURPLE, INK, GRAY];
// Among the first eight series, hues that colour-blind readers confuse, such as green and purple, never share a dash.
const DASHES = ["none", "6 3", "2 2", "8 2 2 2"];

/** Tells 32 series apart. */
export function seriesStyle(index: number): { color: string; dash: string } {
  const round = Math.floor(index / SERIES.length);
  return { color: SERIES[index % SERIES.length], dash: DASHES[(index + round) % DASHES.length] };
}
