import type { TableColumn, Warning } from "@fair/core";
import { cellNumber, findColumn, isMissing } from "@fair/core/internal";
import { type Compared, offerRules } from "../../rules/offer.js";
import { BYSTANDER, type Layout } from "../records/layout.js";
import { movingRows } from "../records/records.js";
import type { Twins } from "./people.js";

/** A column outside the model, if it holds only numbers. */
function passThrough({ name, cells }: TableColumn): Compared[] {
  const values = new Float64Array(cells.length);
  for (let row = 0; row < cells.length; row++) {
    values[row] = cellNumber(cells[row]);
    if (Number.isNaN(values[row]) && !isMissing(cells[row])) return [];
  }
  return [{ name, observed: values, twins: values }];
}

/** Warns of relations between two numbers that all training rows obey and some twins do not. */
export function possibleRules(layout: Layout, { people, column }: Twins, weights: string | undefined): Warning[] {
  const { table, group } = people;
  const modelled = layout.variables.flatMap(({ name, levels }) =>
    levels ? [] : [{ name, observed: people.column(name).values, twins: column(name).values }],
  );
  const roles = [...layout.protectedColumns, ...layout.variables].map(({ name }) => name);
  const claimed = [...roles, layout.id, layout.counts, weights].map((name) => name && findColumn(table, name));
  const others = table.columns.filter((other) => !claimed.includes(other)).flatMap(passThrough);
  const rows = (people.order as Int32Array).filter((row) => group[row] !== BYSTANDER);
  const moved = movingRows(layout, group).length;
  return offerRules([...modelled, ...others], rows, { moved, models: rows.length - moved || moved });
}
