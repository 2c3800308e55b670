// A label that few people have would tell of them. A model keeps a short fingerprint in its place: enough to find the
// level of a row that has the label, and too little to spell it.
import { textKey } from "../random.js";
import { looseLabel } from "./cells.js";

/** No value or label of fewer people than this is kept or shown. */
export const FEWEST_PEOPLE = 5;

/** One in this many other labels passes for one of the rare ones. */
const ODDS = 64;
const RARE = /^\(rare \d+\/([1-9]\d*)\)$/;

const fingerprint = (label: string, range: number): string => `(rare ${textKey(looseLabel(label)) % range}/${range})`;

export function isRareLevel(level: string): boolean {
  return RARE.test(level);
}

/** The levels with fingerprints in place of the `rare` ones. Without an order to keep, those go last. */
export function hideLevels(levels: readonly string[], rare: ReadonlySet<string>, isOrdered: boolean): string[] {
  const hidden = levels.map((level) => (rare.has(level) ? fingerprint(level, ODDS * rare.size) : level));
  const places = isOrdered
    ? hidden
    : [...levels.filter((level) => !rare.has(level)), ...hidden.filter(isRareLevel).sort()];
  return [...new Set(places)];
}

/** Gives the fingerprint that a label has among these levels, if any of them is one. */
export function fingerprinter(levels: readonly string[]): (label: string) => string | undefined {
  const range = Number(RARE.exec(levels.find(isRareLevel) ?? "")?.[1]);
  return (label) => (range ? fingerprint(label, range) : undefined);
}
