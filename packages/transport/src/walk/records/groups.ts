import { type ColumnSchema, FairError, type Label, type Table, type Warning } from "@fair/core";
import {
  cellText,
  getColumn,
  looseLabel,
  plural,
  quote,
  quoteList,
  readColumn,
  replaceCells,
  suggest,
} from "@fair/core/internal";
import { BYSTANDER, groupLabel, groupLabels, type Layout } from "./layout.js";
import { clustersOf, type Records } from "./records.js";

const MOST_GROUPS = 500;
const FEWEST_ROWS = 2;
/** With fewer rows, even a group's median is uncertain by more than a sixth of its spread. */
const FEW_ROWS = 50;

/** One group: a label, or one label for each protected column. */
export type GroupName = Label | readonly Label[];

type ProtectedColumns = readonly Required<ColumnSchema>[];

/** Every combination of levels that occurs, in the order of the levels. */
function occurringGroups(table: Table, protectedColumns: ProtectedColumns): number[][] {
  const columns = protectedColumns.map((schema) => readColumn(table, schema).values);
  const found = new Map<string | number, number[]>();
  for (let row = 0; row < table.rowCount; row++) {
    const key = columns.length === 1 ? columns[0][row] : columns.map((values) => values[row]).join();
    if (found.has(key)) continue;
    const codes = columns.map((values) => values[row]);
    if (!codes.some(Number.isNaN)) found.set(key, codes);
  }
  return [...found.values()].sort((a, b) => a.reduce((order, code, i) => order || code - b[i], 0));
}

/** "1.0" finds 1 and "TRUE" finds true, but "Female" does not find "female": a group is never guessed. */
export function findLevel(levels: readonly string[], label: Label): number {
  const text = cellText(label);
  const exact = levels.indexOf(text);
  const loose = looseLabel(text);
  return exact >= 0 || !/^-?\d+$/.test(loose) ? exact : levels.findIndex((level) => looseLabel(level) === loose);
}

function findGroup(protectedColumns: ProtectedColumns, groups: number[][], name: GroupName, role: string): number[] {
  const labels: readonly Label[] = Array.isArray(name) ? name : [name];
  const columns = quoteList(protectedColumns.map((schema) => schema.name));
  if (labels.length !== protectedColumns.length) {
    throw new FairError("invalid-option", `The ${role} needs one value for each protected column: ${columns}.`);
  }
  const codes = labels.map((label, i) => findLevel(protectedColumns[i].levels, label)).join();
  const found = groups.find((group) => group.join() === codes);
  if (found) return found;
  const wanted = labels.join(" & ");
  const known = groups.map((group) => groupLabel({ protectedColumns }, group));
  const message = `The ${role} ${quote(wanted)} does not occur in ${columns}. The groups are ${quoteList(known, 30)}.${suggest(wanted, known)}`;
  throw new FairError("unknown-group", message, { column: protectedColumns[0].name });
}

/** The table with nothing in the named columns for rows that take no part. Row numbers stay, for messages. */
export function withoutBystanders(
  table: Table,
  { protectedColumns, groups, hasBystanders }: Pick<Layout, "protectedColumns" | "groups" | "hasBystanders">,
  names: readonly string[],
): Table {
  if (!hasBystanders) return table;
  const columns = protectedColumns.map((schema) => readColumn(table, schema).values);
  const takesPart = Array.from(columns[0], (_, row) =>
    groups.some((codes) => codes.every((code, i) => code === columns[i][row])),
  );
  const blanked = (name: string): unknown[] =>
    Array.from(getColumn(table, name).cells, (cell, row) => (takesPart[row] ? cell : null));
  return replaceCells(table, new Map(names.map((name) => [name, blanked(name)])));
}

/** Everyone moves to `to`, unless `from` names the one group that does. */
export function chooseGroups(
  table: Table,
  protectedColumns: ProtectedColumns,
  to: GroupName,
  from: GroupName | undefined,
): Pick<Layout, "groups" | "target" | "hasBystanders"> {
  const all = occurringGroups(table, protectedColumns);
  const column = protectedColumns[0].name;
  const target = findGroup(protectedColumns, all, to, from === undefined ? "baseline" : "target group");
  if (from !== undefined) {
    const source = findGroup(protectedColumns, all, from, "source group");
    if (source === target) throw new FairError("invalid-option", 'The groups "from" and "to" must differ.');
    return { groups: [source, target], target: 1, hasBystanders: true };
  }
  if (all.length === 1) {
    const message = `Every row is in the group ${quote(groupLabel({ protectedColumns }, target))}, so there is no other group to adapt. Check ${quote(column)}.`;
    throw new FairError("single-group", message, { column });
  }
  if (all.length > MOST_GROUPS) {
    const message = `The protected attribute ${quote(column)} has ${all.length} groups, and may have ${MOST_GROUPS}. Put its values into bands.`;
    throw new FairError("too-many-groups", message, { column });
  }
  return { groups: all, target: all.indexOf(target), hasBystanders: false };
}

/** Each group's rows, and Kish's effective number of people, which counts a few heavy ones as few. */
function effectiveSizes(layout: Layout, records: Records): { rows: number; effective: number }[] {
  const { group, weights } = records;
  const sums = layout.groups.map(() => ({ rows: 0, total: 0, squares: 0 }));
  const masses = new Float64Array(group.length);
  for (const [row, person] of clustersOf(records).entries()) {
    const weight = weights ? weights[row] : 1;
    if (group[row] === BYSTANDER || weight === 0) continue;
    sums[group[row]].rows++;
    sums[group[row]].total += weight;
    masses[person] += weight;
  }
  for (const [person, mass] of masses.entries()) {
    if (mass > 0) sums[group[person]].squares += (mass / sums[group[person]].total) ** 2;
  }
  return sums.map(({ rows, squares }) => ({ rows, effective: Math.round(1 / squares) }));
}

/** Refuses a group that is too small to learn from, and warns of thin ones. */
export function checkGroupSizes(layout: Layout, records: Records): Warning[] {
  const labels = groupLabels(layout);
  const column = layout.protectedColumns[0].name;
  return effectiveSizes(layout, records).flatMap(({ rows, effective }, group) => {
    const has = `The group ${quote(labels[group])} has ${plural(rows, "row")}`;
    if (rows < FEWEST_ROWS) {
      const message = `${has}${records.weights ? " with any weight" : ""}, too few to rank anyone in. Merge it with another group or remove it.`;
      throw new FairError("group-too-small", message, { column });
    }
    if (effective >= FEW_ROWS) return [];
    const worth =
      effective < rows ? `, worth ${effective} with their ${records.weights ? "weights" : "repeated IDs"}` : "";
    const message = `${has}${worth}, so twins that rest on it are uncertain. Bootstrap to see how much, or merge groups.`;
    return [{ code: "small-group", message, column }];
  });
}
