import { splitAmount } from "@fair/core/internal";
import { type CsvRecord, isEmptyCell } from "./records.js";

/** What spreadsheets call such a row, in the languages that write it most. */
const TOTAL =
  "(?:grand |sub-?|overall )?totals?|total (?:général|general|geral)|totale|totaal|(?:gesamt)?summe|gesamt(?:ergebnis)?|insgesamt|итого|合計|合计|总计";
/** These are also names and ratings, so they count only in a row that lacks cells. */
const STATISTIC = "summ?a?|soma|razem|ergebnis|average|avg|mean|median|count|min|max|.+ total|total .+";
const LABEL = new RegExp(`^ *(?:(${TOTAL})|${STATISTIC}) ?:? *$`, "i");
const LONGEST_LABEL = 40;

/** The cell that labels a row of totals: its first, and all others are numbers or empty. */
export function totalsLabel({ cells }: CsvRecord, width: number): string | undefined {
  let first = 0;
  while (cells[first] === "") first++;
  const match = cells[first]?.length <= LONGEST_LABEL && LABEL.exec(cells[first]);
  if (!match) return undefined;
  const isTotal = match[1] !== undefined;
  const others = cells.slice(first + 1).filter((cell) => !isEmptyCell(cell) && cell !== cells[first]);
  const isFigure = (cell: string): boolean =>
    splitAmount(cell) !== undefined || /^\s*(-|#.*|[\d.,]+e[+-]?\d+)\s*$/i.test(cell);
  return others.length > 0 && others.every(isFigure) && (isTotal || others.length < width - 1)
    ? cells[first]
    : undefined;
}
