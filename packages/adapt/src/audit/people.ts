import { type Table, type TableColumn, takeRows } from "@fair/core";
import { cellNumber, findColumn } from "@fair/core/internal";
import type { Study } from "@fair/metrics/internal";
import type { Reasons } from "./reasons.js";
import type { World } from "./scoring.js";
import type { Served } from "./served.js";

interface Findings {
  readonly people: World;
  readonly twins: World;
  readonly flipChances?: Float64Array;
  readonly shares?: Reasons["shares"];
}

/** Only the shares carry a name from the data, behind a prefix, so no two columns can have one name. */
export function listPeople(study: Study, { kept, outside, id }: Served, findings: Findings): Table {
  const { people, twins, flipChances, shares = [] } = findings;
  const { decision } = study.settings;
  const labels: string[] = [];
  for (const { label, rows } of study.groups) for (const row of rows) labels[row] = label;
  const flags = new Map(outside.map(({ row, columns }) => [row, columns.join(", ")]));
  const shown = ({ outputs }: World): unknown[] =>
    outputs.map((output) => (Number.isNaN(cellNumber(output)) ? output : cellNumber(output)));
  const ids = id === undefined ? undefined : findColumn(people.table, id);
  const decisions = decision !== null && {
    favorable: study.decisions,
    twin_favorable: study.twins?.scores.map(study.decide),
    counted: kept.map(() => decision),
    flip_chance: flipChances,
  };
  const named = {
    group: labels,
    score: shown(people),
    twin_score: shown(twins),
    ...decisions,
    outside: kept.map((row) => flags.get(row) ?? ""),
  };
  const columns: TableColumn[] = [
    { name: "row", cells: kept },
    ...(ids ? [{ ...ids, name: "id" }] : []),
    ...Object.entries(named).flatMap(([name, cells]) => (cells ? { name, cells } : [])),
    ...shares.map(({ variable, changes }) => ({ name: `share_${variable}`, cells: changes })),
  ];
  return takeRows({ columns, rowCount: kept.length }, study.everyone.rows);
}
