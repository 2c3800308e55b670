import { FairError, type Warning, type WarningCode } from "@fair/core";
import {
  type Bands,
  cellText,
  checkBandedColumns,
  cutsOf,
  groupRows,
  is,
  isMissing,
  missingCellsError,
  type Group as OccurringGroup,
  type OptionRule,
  plural,
  quote,
  quoteList,
  readBands,
  readWeights,
} from "@fair/core/internal";
import { type Cells, checkLength, isCells, readLabels, tableOf } from "./columns.js";

/** Each row's group: one array of labels, or several by name, whose intersections are then the groups. */
export type Groups = Cells | Readonly<Record<string, Cells>>;

const MOST_GROUPS = 1000;

export const isGroups: OptionRule = {
  expected: "an array of labels, or an object of such arrays",
  accepts(value: unknown): boolean {
    if (isCells.accepts(value)) return true;
    const columns = is.object.accepts(value) ? Object.values(value as object) : [];
    return columns.length > 0 && columns.every(isCells.accepts);
  },
};

export type Group = Pick<OccurringGroup, "label" | "rows">;

/** Some people, as a whole and by group. */
export interface Stratum {
  readonly everyone: Group;
  readonly groups: readonly Group[];
}

/** The rows that count, with their groups and weights. */
export interface Population extends Stratum {
  /** The people who agree in every column of `within`. Empty without that option. */
  readonly strata: readonly Stratum[];
  readonly weights: Float64Array;
  /** Set when some person has several rows: a number for each row's person. */
  readonly people?: Int32Array;
  readonly warnings: Warning[];
}

interface PopulationOptions {
  readonly groups?: Groups;
  readonly within?: Groups;
  readonly bands?: Bands;
  readonly weights?: Cells;
  readonly ids?: Cells;
  readonly missing?: "error" | "drop";
}

type Named = readonly [name: string, values: Float64Array];
type Labels = ReturnType<typeof readLabels>;

/** A lone array is a column with the name of its option. */
export function namedColumns(option: string, groups: Groups | undefined): [name: string, cells: Cells][] {
  return Object.entries((isCells.accepts(groups) ? { [option]: groups } : (groups ?? {})) as Record<string, Cells>);
}

function readGroupColumns(options: PopulationOptions, option: "groups" | "within", rowCount: number): Labels[] {
  return namedColumns(option, options[option]).map(([name, cells]) => {
    checkLength(name, cells, rowCount);
    const cuts = cutsOf(options.bands, name);
    return cuts ? readBands(tableOf(name, cells), name, cuts) : readLabels(name, cells);
  });
}

function intersect(columns: readonly Labels[], rows: Int32Array): Group[] {
  const groups = columns.length > 0 ? groupRows(columns, rows) : [];
  if (groups.length <= MOST_GROUPS) return groups;
  const names = columns.map(({ name }) => name);
  const message = `There are ${groups.length} groups in ${quoteList(names)}, and ${MOST_GROUPS} are the most. Merge labels, or put numbers into bands.`;
  throw new FairError("too-many-groups", message, { column: names.at(-1) });
}

function readRowWeights(cells: Cells | undefined, rowCount: number): Float64Array {
  if (!cells) return new Float64Array(rowCount).fill(1);
  checkLength("weights", cells, rowCount);
  const weights = readWeights(tableOf("weights", cells), "weights");
  // Only ratios matter, and a power of two rescales exactly, so that products of weights cannot overflow.
  const unit = 2 ** Math.floor(Math.log2(weights.reduce((most, weight) => Math.max(most, weight), Number.MIN_VALUE)));
  return weights.map((weight) => weight / unit);
}

/** A row without an ID is a person of its own. */
function readPeople(ids: Cells | undefined, rowCount: number): Int32Array | undefined {
  if (!ids) return undefined;
  checkLength("ids", ids, rowCount);
  const firstRows = new Map<string, number>();
  const people = Int32Array.from({ length: rowCount }, (_, row) => {
    if (isMissing(ids[row])) return row;
    const text = cellText(ids[row]);
    if (!firstRows.has(text)) firstRows.set(text, row);
    return firstRows.get(text) as number;
  });
  return people.some((person, row) => person !== row) ? people : undefined;
}

/** `columns` are the other inputs, in which NaN marks a missing cell. */
export function readPopulation(options: PopulationOptions, columns: readonly Named[], remedy: string): Population {
  const rowCount = columns[0][1].length;
  const labels = readGroupColumns(options, "groups", rowCount);
  const controls = readGroupColumns(options, "within", rowCount);
  const grouping = [...controls, ...labels];
  checkBandedColumns(
    options.bands,
    grouping.map(({ name }) => name),
  );
  const weights = readRowWeights(options.weights, rowCount);
  const warnings: Warning[] = [];
  let rows = new Int32Array(rowCount).map((_, row) => row);
  const leaveOut = (code: WarningCode, column: string, kept: Int32Array<ArrayBuffer>, why: string): void => {
    const message = `Left out ${plural(rows.length - kept.length, "row")} with ${why}.`;
    if (kept.length < rows.length) warnings.push({ code, message, column });
    rows = kept;
  };
  for (const [name, values] of [...columns, ...grouping.map((column): Named => [column.name, column.values])]) {
    checkLength(name, values, rowCount);
    if (!values.includes(Number.NaN)) continue;
    const gaps = Array.from(rows.filter((row) => Number.isNaN(values[row])));
    if (gaps.length > 0 && options.missing !== "drop")
      throw missingCellsError(tableOf(name, values), name, gaps, remedy);
    leaveOut(
      "dropped-rows",
      name,
      rows.filter((row) => !Number.isNaN(values[row])),
      `no value in ${quote(name)}`,
    );
  }
  leaveOut(
    "zero-weights",
    "weights",
    rows.filter((row) => weights[row] > 0),
    "weight 0",
  );
  if (rows.length === 0) throw new FairError("no-rows", "There is no complete row with a positive weight to measure.");
  // Each group within each stratum is measured, so together they have the one limit.
  if (controls.length > 0) intersect(grouping, rows);
  return {
    everyone: { label: "all", rows },
    groups: intersect(labels, rows),
    strata: intersect(controls, rows).map((everyone) => ({ everyone, groups: intersect(labels, everyone.rows) })),
    weights,
    people: readPeople(options.ids, rowCount),
    warnings,
  };
}
