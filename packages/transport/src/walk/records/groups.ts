import { FairError, type Table, takeRows, type Warning } from "@fair/core";
import {
  bandName,
  findGroup,
  type Group,
  type GroupName,
  groupRows,
  plural,
  quote,
  quoteList,
  readColumn,
} from "@fair/core/internal";
import { FEWEST_ROWS } from "../mechanism/fit-jobs.js";
import { readProtected } from "./bands.js";
import { BYSTANDER, groupLabel, groupLabels, type Layout } from "./layout.js";
import { clustersOf, inFittingOrder, type Records } from "./records.js";

const MOST_GROUPS = 500;
/** With fewer rows, even a group's median is uncertain by more than a sixth of its spread. */
const FEW_ROWS = 50;

export type { GroupName } from "@fair/core/internal";

/** Whether each row takes part, unless all do. */
export function findParticipants(
  table: Table,
  { protectedColumns, groups, hasBystanders }: Pick<Layout, "protectedColumns" | "groups" | "hasBystanders">,
): boolean[] | undefined {
  if (!hasBystanders) return undefined;
  const columns = protectedColumns.map((schema) => readColumn(table, schema).values);
  return Array.from(columns[0], (_, row) => groups.some((codes) => codes.every((code, i) => code === columns[i][row])));
}

/** How many of some rows each group has, in words. */
export function countByGroup(
  layout: Pick<Layout, "protectedColumns" | "bands">,
  sides: readonly { readonly table: Table; readonly rows: readonly number[] }[],
): string {
  const counts = new Map<string, number>();
  for (const { table, rows } of sides) {
    const columns = readProtected(takeRows(table, rows), layout);
    for (const row of rows.keys()) {
      const codes = columns.map(({ values }) => values[row]);
      const label = codes.some(Number.isNaN) ? "without a group" : `of ${quote(groupLabel(layout, codes))}`;
      counts.set(label, (counts.get(label) ?? 0) + 1);
    }
  }
  return [...counts]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([label, count]) => `${count} ${label}`)
    .join(", ");
}

/** Everyone moves to `to`, unless `from` names the one group that does. Without `to`, the first group stands in. */
export function chooseGroups(
  table: Table,
  { protectedColumns, bands }: Pick<Layout, "protectedColumns" | "bands">,
  to: GroupName | undefined,
  from: GroupName | undefined,
): Pick<Layout, "groups" | "target" | "hasBystanders"> {
  const columns = readProtected(table, { protectedColumns, bands });
  const all = groupRows(protectedColumns.map((schema, i) => ({ ...schema, values: columns[i].values })));
  const names = protectedColumns.map(({ name }) => name);
  const [column] = names;
  const find = (name: GroupName, role: string): Group => {
    const labels = [name].flat().map((part, i) => bandName(bands?.find((band) => band.name === names[i])?.cuts, part));
    if (labels.length === names.length) return findGroup(all, labels, { role, column });
    throw new FairError(
      "invalid-option",
      `The ${role} needs one value for each protected column: ${quoteList(names)}.`,
    );
  };
  const target = to === undefined ? all[0] : find(to, from === undefined ? "baseline" : "target group");
  if (from !== undefined) {
    const source = find(from, "source group");
    if (source === target) throw new FairError("invalid-option", 'The groups "from" and "to" must differ.');
    return { groups: [source.codes, target.codes], target: 1, hasBystanders: true };
  }
  if (all.length === 1) {
    const message = `Every row is in the group ${quote(target.label)}, so there is no other group to adapt. Check ${quote(column)}.`;
    throw new FairError("single-group", message, { column });
  }
  if (all.length > MOST_GROUPS) {
    const message = `The protected attribute ${quote(column)} has ${all.length} groups, and may have ${MOST_GROUPS}. Put its values into bands.`;
    throw new FairError("too-many-groups", message, { column });
  }
  return { groups: all.map(({ codes }) => codes), target: all.indexOf(target), hasBystanders: false };
}

/** Each group's rows, and Kish's effective number of people, which counts a few heavy ones as few. */
function effectiveSizes(layout: Layout, records: Records): { rows: number; effective: number }[] {
  const { group, weights } = records;
  const sums = layout.groups.map(() => ({ rows: 0, total: 0, squares: 0 }));
  const [masses, groupOf] = [new Float64Array(group.length), new Int32Array(group.length)];
  for (const [row, person] of clustersOf(records).entries()) {
    const weight = weights ? weights[row] : 1;
    if (group[row] === BYSTANDER || weight === 0) continue;
    sums[group[row]].rows++;
    sums[group[row]].total += weight;
    masses[person] += weight;
    groupOf[person] = group[row];
  }
  for (const [person, mass] of masses.entries()) {
    if (mass > 0) sums[groupOf[person]].squares += (mass / sums[groupOf[person]].total) ** 2;
  }
  return sums.map(({ rows, squares }) => ({ rows, effective: Math.round(1 / squares) }));
}

/** Refuses a target that is too small to learn from, and warns of thin groups. */
export function checkGroupSizes(layout: Layout, records: Records): Warning[] {
  const labels = groupLabels(layout);
  const column = layout.protectedColumns[0].name;
  return effectiveSizes(layout, records).flatMap(({ rows, effective }, group): Warning[] => {
    const has = `The group ${quote(labels[group])} has ${plural(rows, "row")}`;
    if (rows < FEWEST_ROWS) {
      const few = `${has}${records.weights ? " with any weight" : ""}, too few to rank anyone in`;
      if (group === layout.target || layout.hasBystanders)
        throw new FairError("group-too-small", `${few}. Merge it with another group, or choose another.`, { column });
      const message = `${few}. Its people are ranked among ${quote(labels[layout.target])}, so whatever their group does to them stays in their twins, and it has no gap.`;
      return [{ code: "group-of-one", message, column }];
    }
    if (effective >= FEW_ROWS) return [];
    const worth = effective < rows ? `, worth ${effective} with their ${records.weights ? "weights" : "repeats"}` : "";
    const message = `${has}${worth}. Twins that rest on so few are uncertain. Bootstrap to see how much, or merge groups.`;
    return [{ code: "small-group", message, column }];
  });
}

/** Each group's weighted share of the rows. */
export function groupShares({ groups }: Layout, records: Records): number[] {
  const totals = groups.map(() => 0);
  for (const row of inFittingOrder(records)) totals[records.group[row]] += records.weights?.[row] ?? 1;
  const everyone = totals.reduce((sum, total) => sum + total);
  return totals.map((total) => total / everyone);
}
