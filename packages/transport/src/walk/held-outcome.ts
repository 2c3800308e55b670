// New rows keep their outcome unless it is asked for, though the walk's twins are made to suit an outcome that moves.
import type { Warning } from "@fair/core";
import { quote, quoteList } from "@fair/core/internal";
import { isBrokenByTwin } from "../rules/rows.js";
import { ruleBookOf, type Statement } from "../rules/rule-book.js";
import type { Layout } from "./records/layout.js";
import type { Moves } from "./records/moves.js";
import { movingRows, type Records } from "./records/records.js";
import { Worlds } from "./worlds.js";

/** A derived outcome cannot stay while its inputs move. */
export function hasDerivedOutcome(layout: Layout): boolean {
  const { names, formulas } = ruleBookOf(layout);
  return formulas.some(({ slot }) => names[slot] === layout.outcome);
}

function conditionsOnOutcome(layout: Layout, { values }: Records): Statement[] {
  const { names, conditions } = ruleBookOf(layout);
  const slot = values.has(layout.outcome as string) ? names.indexOf(layout.outcome as string) : -1;
  return conditions.filter(({ bases }) => bases.includes(slot));
}

/** The rows whose twins break a rule once their outcome is put back. */
export function rowsAtOddsWithOutcome(layout: Layout, records: Records, moves: Moves): Int32Array {
  const conditions = conditionsOnOutcome(layout, records);
  if (conditions.length === 0) return new Int32Array(0);
  const worlds = new Worlds(layout, records);
  const derived = worlds.book.formulas.map(({ slot }) => worlds.book.names[slot]);
  for (const [name, values] of moves.values) {
    if (name !== layout.outcome && !derived.includes(name)) worlds.move(name, values);
  }
  return movingRows(layout, records.group).filter((row) => conditions.some((one) => isBrokenByTwin(one, worlds, row)));
}

export function heldOutcomeWarnings(layout: Layout, records: Records): Warning[] {
  const column = layout.outcome as string;
  if (!layout.constraints || !records.values.has(column)) return [];
  if (hasDerivedOutcome(layout)) {
    const message = `The outcome ${quote(column)} is a derived column, so it follows the twin's other values.`;
    return [{ code: "outcome-in-rule", message, column }];
  }
  const texts = [...new Set(conditionsOnOutcome(layout, records).map(({ text }) => text))];
  const message = `The outcome ${quote(column)} stays as it is, so twins move only as far as ${quoteList(texts)} allows beside it. For the full twins, set "adaptOutcome", or leave that column out.`;
  return texts.length > 0 ? [{ code: "outcome-in-rule", message, column }] : [];
}
