// A spreadsheet runs a cell of a CSV file that starts like a formula. An apostrophe before it keeps it text.
import { cellNumber, isMissing, splitAmount } from "@fair/core/internal";

const START = /^'*\s*[=+\-@＝＋－＠]/;
const ONLY_SIGNS = /^[=+\-@＝＋－＠\s]*$/;
/** "-5-0", "-10 to -5", "-5% - <0%" and "-1 or less". */
const RANGE =
  /^(.*?\d\S*?) ?(?:(?:[-–—]|\.\.|to)(?: ?<| under)? ?(.+)|(?:or|and) (?:less|fewer|more|under|over|below|above|lower|higher))$/i;
/** No amount or range is longer, and the pattern need not meet a page of text. */
const LONGEST_RANGE = 64;

const isQuantity = (text: string): boolean => !Number.isNaN(cellNumber(text)) || splitAmount(text) !== undefined;

function isRange(text: string): boolean {
  const [, low, high = "0"] = (text.length <= LONGEST_RANGE && RANGE.exec(text)) || [];
  return low !== undefined && isQuantity(low) && isQuantity(high);
}

/** Text that is a formula but for its own apostrophes gets one more, so that reading it back loses none. */
export function needsEscape(cell: string): boolean {
  // Nearly every cell starts with a digit or a letter, and needs no pattern.
  const first = cell.charCodeAt(0);
  if ((first >= 48 && first <= 57) || (first >= 65 && first <= 122) || !START.test(cell)) return false;
  const text = cell.replace(/^'+/, "").trim();
  return !(isQuantity(text) || ONLY_SIGNS.test(text) || isMissing(text) || isRange(text));
}

export function withoutEscape(cell: string): string {
  return cell.startsWith("'") && needsEscape(cell) ? cell.slice(1) : cell;
}
