import type { Table } from "@fair/core";
import { decodeChanges, findColumn, getColumn, readColumn, replaceCells } from "@fair/core/internal";
import type { Layout } from "../walk/records/layout.js";
import { derivedValue } from "./rows.js";
import { ruleBookOf } from "./rule-book.js";

/** The rows of `edited`, which are those of `recorded` with other cells, with their derived columns brought up to date. */
export function followInputs(layout: Layout, recorded: Table, edited: Table): Table {
  const { names, formulas } = ruleBookOf(layout);
  if (formulas.length === 0) return edited;
  const schemas = new Map([...layout.protectedColumns, ...layout.variables].map((schema) => [schema.name, schema]));
  const [before, after] = [recorded, edited].map((table) =>
    names.map((name) => {
      const schema = findColumn(table, name) && schemas.get(name);
      return schema && readColumn(table, schema);
    }),
  );
  const [own, changed] = [before, after].map((columns) => columns.map((column) => column?.values));
  const cells = new Map<string, unknown[]>();
  for (const formula of formulas) {
    const column = before[formula.slot];
    if (!column) continue;
    const values = column.values.map((_, row) => derivedValue(formula, own, changed, row));
    changed[formula.slot] = values;
    cells.set(column.name, decodeChanges(getColumn(recorded, column.name).cells, column, values));
  }
  return replaceCells(edited, cells);
}
