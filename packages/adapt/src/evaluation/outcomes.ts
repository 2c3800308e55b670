// A row whose outcome is blank, or a code for no value, can neither teach a model nor judge one.
import { FairError, type Table, type Warning } from "@fair/core";
import { encodeColumn, findColumn, plural, quote, readColumn } from "@fair/core/internal";
import { groupLabels, type Layout, type People } from "@fair/transport/internal";

export function rowsWithoutOutcome({ outcome, variables }: Layout, table: Table): readonly number[] {
  const schema = variables.find(({ name }) => name === outcome);
  return schema && findColumn(table, schema.name) ? readColumn(table, schema).missing : [];
}

/** The outcomes that decisions are held against: as recorded, or whether they reach `positiveFrom`. */
export function labelsIn(
  { outcome, variables }: Layout,
  table: Table,
  positiveFrom?: number,
): ArrayLike<unknown> | undefined {
  const schema = variables.find(({ name }) => name === outcome);
  const cells = schema && findColumn(table, schema.name)?.cells;
  if (!schema || !cells || positiveFrom === undefined) return cells;
  if (!schema.levels) return encodeColumn(table, schema).values.map((value) => Number(value >= positiveFrom));
  const message = `The outcome ${quote(outcome)} has levels, so name one in "positive", and leave out "positiveFrom".`;
  throw new FairError("invalid-option", message, { column: outcome });
}

/** `given` holds the rows that the people were read from. */
export function outcomeWarnings(layout: Layout, side: "training" | "test", given: Table, people: People): Warning[] {
  const unknown = new Set(rowsWithoutOutcome(layout, given));
  const groups = people.group.filter((_, row) => unknown.has(people.kept[row]));
  if (groups.length === 0) return [];
  const counts = groupLabels(layout).flatMap((label, k) => {
    const count = groups.filter((group) => group === k).length;
    return count > 0 ? `${count} of ${quote(label)}` : [];
  });
  const from = side === "test" ? "the metrics" : "your model's training";
  const message = `Left ${plural(groups.length, `${side} row`)} with no value in ${quote(layout.outcome)} out of ${from}: ${counts.join(", ")}.`;
  return [{ code: "dropped-rows", message, column: layout.outcome }];
}
