import { FairError } from "../errors.js";
import { quote, quoteList } from "../wording.js";
import { isBooleanText, looseLabel } from "./cells.js";
import { type Distinct, refuseCell, textOf } from "./distinct.js";
import type { ColumnKind } from "./schema.js";
import type { Table } from "./table.js";

export const MOST_LEVELS = 10_000;

/** Equal for labels that look alike: also across a final full stop, inner spacing and character width. */
function lookOf(loose: string): string {
  return looseLabel(loose.normalize("NFKC").replace(/\s+/g, " ").replace(/\.$/, ""));
}

export function observedLevels(table: Table, name: string, cells: readonly Distinct[]): string[] {
  const byLook = new Map<string, string>();
  for (const cell of cells) {
    const text = textOf(cell);
    const loose = looseLabel(text);
    const level = isBooleanText(text)
      ? text.toLowerCase()
      : Number.isNaN(cell.number) || /e/i.test(text)
        ? text
        : loose;
    const look = lookOf(loose);
    const other = byLook.get(look) ?? level;
    if (other !== level) {
      // Other look-alikes cannot be merged: a moved row would lose its spelling, and that would show its group.
      const remedy =
        looseLabel(other) === loose
          ? "Declare its levels: list one spelling to merge them, or both to keep them apart."
          : "Declare its levels with both to keep them apart, or use one spelling.";
      refuseCell("ambiguous-labels", table, name, cell, `and also ${quote(other)}. ${remedy}`);
    }
    byLook.set(look, level);
  }
  const levels = [...byLook.values()].sort();
  return cells.every((cell) => !Number.isNaN(cell.number)) ? levels.sort((a, b) => Number(a) - Number(b)) : levels;
}

export function checkLevelCount(name: string, kind: ColumnKind, levels: readonly string[]): void {
  const most = kind === "binary" ? 2 : MOST_LEVELS;
  if (levels.length <= most) return;
  const message = `The ${kind} column ${quote(name)} has ${levels.length} levels (${quoteList(levels, 4)}), and may have ${most}. Merge levels or declare another kind.`;
  throw new FairError("too-many-levels", message, { column: name });
}
