// Cells that are not what they seem: codes among amounts, and values far from all others.
import { type ColumnSchema, FairError, type KindDeclaration, type Table, type Warning } from "@fair/core";
import {
  CODE_SHAPE,
  cellNumber,
  declaredStates,
  FEWEST_PEOPLE,
  getColumn,
  looseLabel,
  nameRows,
  plural,
  quantityReader,
  quote,
  quoteList,
  stateFinder,
} from "@fair/core/internal";
import { type SharedColumn, tallyCodes } from "@fair/quantile/internal";
import { rowsWhere } from "./records.js";

/** A wild value lies this many times as far from the median as the next. The heaviest real tails rarely leap so far. */
const WILD = 10;
/** In an outcome, a number of this size that looks like a code is doubted if it leaps by this share of the range. */
const DOUBTED = { size: 999, leap: 0.05 };

/** Names the words and codes that were found and not declared. In an outcome, a code decides the gap, and is refused. */
export function stateWarnings(
  table: Table,
  { name, notation, states }: ColumnSchema,
  declaration: KindDeclaration | undefined,
  isOutcome: boolean,
): Warning[] {
  const declared = declaredStates(table, name, declaration).map(looseLabel);
  const found = states?.filter((token) => !declared.includes(looseLabel(token))) ?? [];
  if (found.length === 0) return [];
  const [{ cells }, find] = [getColumn(table, name), stateFinder(found, notation)];
  const rows = [...rowsWhere(cells.length, (row) => find(cells[row]) >= 0)];
  const holds = `The column ${quote(name)} holds ${quoteList(found)} in ${plural(rows.length, "row")}, at ${nameRows(table, rows)}`;
  const isCode = found.some((token) => !Number.isNaN(quantityReader(notation)(token) || cellNumber(token)));
  const remedies = `Declare it with --na, or "na" in "kinds"${isCode ? "; if it is an amount, declare the column's kind" : ""}.`;
  if (isOutcome && isCode) {
    const message = `${holds}. That looks like a code for no value, and the gap depends on whether it is one. ${remedies}`;
    throw new FairError("ambiguous-code", message, { column: name });
  }
  const message = `${holds}. That is taken as a way to have no value, like a blank. ${remedies}`;
  return [{ code: "undeclared-state", message, column: name }];
}

/** An evident code lies far beyond all amounts. One high earner hides it there, and not from the outcome's mean. */
export function checkOutcomeEnds({ name, distinct }: SharedColumn, declaration?: KindDeclaration): void {
  if (typeof declaration === "string" || declaration?.kind) return;
  const { values, counts } = tallyCodes(distinct);
  const last = values.length - 1;
  for (const [end, next] of [
    [0, 1],
    [last, last - 1],
  ]) {
    const leaps = Math.abs(values[end] - values[next]) > DOUBTED.leap * (values[last] - values[0]);
    if (!leaps || Math.abs(values[end]) < DOUBTED.size || !CODE_SHAPE.test(String(values[end]))) continue;
    const message = `The column ${quote(name)} holds ${values[end]} in ${plural(counts[end], "row")}, beyond its other values. That may be a code for no value, and the gap depends on whether it is one. Declare it with --na, or "na" in "kinds"; if it is an amount, declare the column's kind.`;
    throw new FairError("ambiguous-code", message, { column: name });
  }
}

/** Names the rows, and not their values, since a summary goes into the model file. */
export function wildWarnings(table: Table, { name, values, distinct }: SharedColumn): Warning[] {
  const seen = tallyCodes(distinct);
  const count = seen.values.length;
  if (count < 4 * FEWEST_PEOPLE) return [];
  const middle = seen.values[count >> 1];
  const [low, high] = [-1, 1].map((side) => {
    const at = (place: number): number => (side > 0 ? count - 1 - place : place);
    let wildest = side * Number.POSITIVE_INFINITY;
    for (let place = 0, people = seen.counts[at(0)]; people < FEWEST_PEOPLE; people += seen.counts[at(++place)]) {
      const [own, next, across] = [place, place + 1, count - FEWEST_PEOPLE].map((k) =>
        Math.abs(seen.values[at(k)] - middle),
      );
      if (own > WILD * Math.max(next, across)) wildest = seen.values[at(place)];
    }
    return wildest;
  });
  const rows = [...rowsWhere(values.length, (row) => values[row] <= low || values[row] >= high)];
  const message = `In ${quote(name)}, ${rows.length > 1 ? "the cells" : "the cell"} at ${nameRows(table, rows)} ${rows.length > 1 ? "lie" : "lies"} far from all others. Check for a slip or a code.`;
  return rows.length > 0 ? [{ code: "wild-cell", message, column: name }] : [];
}
