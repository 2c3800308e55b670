// What the rules leave of one variable's values, at its turn in the walk.

import { between, type Estimate, known, operation } from "@fair/core/internal";
import { type Allowed, ANY_VALUE, type Span } from "../walk/values/spans.js";
import type { Columns } from "./rows.js";
import type { RuleBook, Statement } from "./rule-book.js";
import { allowedSpans, possibleSpan, type Search } from "./search.js";

/** The conditions that reach a column, directly or through columns that have yet to move. */
function connectedTo(slot: number, conditions: readonly Statement[], later: readonly Search[]): Statement[] {
  const reached = new Set([slot]);
  const touching = (column: number): Statement[] => conditions.filter(({ bases }) => bases.includes(column));
  for (const column of reached) {
    const others = touching(column).flatMap(({ bases }) => bases);
    for (const other of others) if (later.some(({ slot }) => slot === other)) reached.add(other);
  }
  return [...new Set([...reached].flatMap(touching))];
}

function spansOfRow(
  conditions: readonly Statement[],
  row: Estimate[],
  search: Search,
  later: readonly Search[],
): Span[] | undefined {
  const about = ({ slot }: Search): Statement[] => conditions.filter(({ bases }) => bases.includes(slot));
  const allOf = (some: Statement[]): ReturnType<typeof operation> =>
    operation("and", ...some.map(({ expanded }) => expanded));
  for (const { slot, range } of [search, ...later]) row[slot] = between(...range);
  // Each later column keeps only the values that those after it can follow, so that no twin walks into a dead end.
  for (const other of conditions.length > 1 ? later.toReversed() : []) {
    const [low, high] = possibleSpan(allOf(about(other)), row, other) ?? other.range;
    row[other.slot] = between(Math.max(low, other.range[0]), Math.min(high, other.range[1]));
  }
  const own = about(search);
  const isOpen = own.some(({ bases }) => later.some(({ slot }) => bases.includes(slot)));
  // With other columns still open, only single values can be told apart, so a number gets just its two bounds.
  const spans =
    isOpen && !search.hasLevels
      ? [possibleSpan(allOf(own), row, search) ?? ANY_VALUE[0]]
      : allowedSpans(allOf(own), row, search);
  const isFree =
    spans.length === 0 || (spans[0][0] === Number.NEGATIVE_INFINITY && spans[0][1] === Number.POSITIVE_INFINITY);
  return isFree ? undefined : spans;
}

/**
 * For each row, the values of a column that the rules allow, given the `columns` that are settled and any values of
 * the `later` ones. Undefined if no rule reaches the column.
 */
export function allowedValues(
  book: RuleBook,
  { search, later }: { readonly search: Search; readonly later: readonly Search[] },
  columns: Columns,
  rowCount: number,
  isWaived?: (condition: Statement, row: number) => boolean,
): Allowed | undefined {
  const conditions = connectedTo(search.slot, book.conditions, later);
  if (conditions.length === 0) return undefined;
  const slots = [...new Set(conditions.flatMap(({ bases }) => bases))];
  const open = later.filter(({ slot }) => slots.includes(slot));
  const settled = slots.filter((slot) => slot !== search.slot && !open.some((other) => other.slot === slot));
  const found = new Map<string, Span[] | undefined>();
  return Array.from({ length: rowCount }, (_, index) => {
    const values = settled.map((slot) => columns[slot]?.[index] ?? Number.NaN);
    const binding = isWaived ? conditions.filter((one) => !isWaived(one, index)) : conditions;
    const key = `${values}${binding === conditions ? "" : conditions.map((one) => binding.includes(one))}`;
    if (!found.has(key)) {
      const row: Estimate[] = [];
      for (const [i, slot] of settled.entries()) row[slot] = known(values[i]);
      const inForce = binding.filter(({ bases }) => !bases.some((slot) => Number.isNaN(row[slot]?.value)));
      found.set(key, spansOfRow(inForce, row, search, open));
    }
    return found.get(key);
  });
}
