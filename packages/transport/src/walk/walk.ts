import { deriveSeed, FairError } from "@fair/core";
import { quote } from "@fair/core/internal";
import type { Features } from "@fair/quantile";
import { takeValues } from "@fair/quantile/internal";
import { conditionalOf } from "./mechanism/conditional.js";
import { type Journey, lawOf } from "./mechanism/law.js";
import { matchRanks } from "./mechanism/match-ranks.js";
import type { Mechanism, Step } from "./mechanism/mechanism.js";
import { moveCategories } from "./mechanism/move-categories.js";
import { type Extent, flagOutside } from "./records/extent.js";
import { groupLabel, type Layout, schemaOf } from "./records/layout.js";
import { assembleMoves, type Moves } from "./records/moves.js";
import { featuresOf, movingRows, type Records, rowsWhere, takeRecords, valuesOf } from "./records/records.js";

/** A fitted walk along a graph. */
export interface Walk<Part = Mechanism> {
  readonly layout: Layout;
  /** The variables that move, in order. */
  readonly mechanisms: readonly Part[];
  readonly extents: readonly Extent[];
  readonly drawSeed: number;
}

/** Rows about to move, as they are and as their twins are so far. Both sets of features carry strata. */
interface Worlds extends Pick<Journey, "values" | "keys" | "stream"> {
  readonly own: Features;
  readonly twin: Features;
}

const ROWS_PER_SLICE = 4096;

/** For each group, the group in which a step looks up the twin: the target, but for protected columns read as observed. */
export function lookupGroups(layout: Layout, step: Step): Int32Array {
  const target = layout.groups[layout.target];
  const keepsOwn = layout.protectedColumns.map(({ name }) => step.observed.includes(name));
  return Int32Array.from(layout.groups, (own) => {
    const codes = own.map((code, i) => (keepsOwn[i] ? code : target[i]));
    const found = layout.groups.findIndex((group) => group.every((code, i) => code === codes[i]));
    if (found >= 0) return found;
    const message = `The variable ${quote(step.variable)} must be looked up in the group ${quote(groupLabel(layout, codes))}, which has no rows. Mark the edges from all protected columns as fair, or none.`;
    throw new FairError("unknown-group", message, { column: step.variable });
  });
}

function twinFeatures(layout: Layout, step: Step, own: Features, twins: Moves["values"]): Features {
  const lookup = lookupGroups(layout, step);
  return {
    ...own,
    strata: own.strata?.map((group) => lookup[group]),
    columns: own.columns.map((column) => {
      const moved = step.observed.includes(column.name) ? undefined : twins.get(column.name);
      return moved ? { ...column, values: moved } : column;
    }),
  };
}

/** A person whose two worlds are the same is their own twin, exactly. */
function rowsToMove({ own, twin, values }: Worlds): Int32Array {
  const differs = (row: number): boolean =>
    own.strata?.[row] !== twin.strata?.[row] ||
    own.columns.some((column, i) => !Object.is(column.values[row], twin.columns[i].values[row]));
  return rowsWhere(values.length, (row) => !Number.isNaN(values[row]) && differs(row));
}

function moveVariable(
  layout: Layout,
  mechanism: Mechanism,
  worlds: Worlds,
): { twins: Float64Array; ranks: Float64Array } {
  const rows = rowsToMove(worlds);
  const classes = schemaOf(layout, mechanism.variable).levels?.length ?? 0;
  const model = conditionalOf(mechanism, classes);
  const [own, target] = [worlds.own, worlds.twin]
    .map((x) => lawOf(mechanism, model, x))
    .map((law) => (rows.length === worlds.values.length ? law : law.take(rows)));
  const [values, keys] = [worlds.values, worlds.keys].map((column) => takeValues(column, rows));
  const journey: Journey = { own, target, values, keys, stream: worlds.stream };
  const [moved, found] =
    mechanism.rule === "rank" ? matchRanks(mechanism, journey) : [moveCategories(mechanism, journey, classes)];
  const twins = worlds.values.slice();
  const ranks = new Float64Array(twins.length).fill(Number.NaN);
  for (let i = 0; i < rows.length; i++) {
    if (!Number.isFinite(moved[i])) {
      const message = `The twin of the value ${values[i]} in ${quote(mechanism.variable)} is too large to be a number. Check that value.`;
      throw new FairError("invalid-cell", message, { column: mechanism.variable });
    }
    twins[rows[i]] = moved[i];
    if (found) ranks[rows[i]] = found[i];
  }
  return { twins, ranks };
}

function flagStep(
  walk: Walk,
  variable: string,
  worlds: Worlds,
  twins: Float64Array,
  outside: Map<string, Uint8Array>,
): void {
  const flag = (name: string, values: Float64Array, { strata }: Features): void => {
    const flags = outside.get(name) ?? new Uint8Array(values.length);
    outside.set(name, flags);
    const extent = walk.extents.find((extent) => extent.variable === name) as Extent;
    flagOutside(extent, values, strata as Int32Array, flags);
  };
  for (const x of [worlds.own, worlds.twin]) for (const { name, values } of x.columns) flag(name, values, x);
  flag(variable, worlds.values, worlds.own);
  flag(variable, twins, worlds.twin);
  // A number is expected to lie elsewhere in the other group, but a category is not.
  if (schemaOf(walk.layout, variable).kind === "nominal") flag(variable, worlds.values, worlds.twin);
}

/** Walks rows that all move. */
export function walkSlice(walk: Walk, records: Records): Moves {
  const [values, ranks] = [new Map<string, Float64Array>(), new Map<string, Float64Array>()];
  const outside = new Map<string, Uint8Array>();
  for (const mechanism of walk.mechanisms) {
    const { variable, given } = mechanism;
    const own = { ...featuresOf(walk.layout, records, given), leaveOut: records.clusters };
    const worlds: Worlds = {
      own,
      twin: twinFeatures(walk.layout, mechanism, own, values),
      values: valuesOf(records, variable),
      keys: records.keys,
      stream: deriveSeed(walk.drawSeed, "draw", variable),
    };
    const moved = moveVariable(walk.layout, mechanism, worlds);
    values.set(variable, moved.twins);
    if (mechanism.rule === "rank") ranks.set(variable, moved.ranks);
    flagStep(walk, variable, worlds, moved.twins, outside);
  }
  return { values, ranks, outside };
}

/** The rows that move, in slices. There is always one, so that an idle batch still names its variables. */
export function sliceRows(layout: Layout, records: Records, size: number = ROWS_PER_SLICE): Int32Array[] {
  const rows = movingRows(layout, records.group);
  const count = Math.max(1, Math.ceil(rows.length / size));
  return Array.from({ length: count }, (_, i) => rows.subarray(i * size, (i + 1) * size));
}

/** Walks any rows, on this thread. The outcome's own step runs only when the rows have everything it reads. */
export function runWalk(whole: Walk, records: Records): Moves {
  const isReady = ({ variable, given }: Step): boolean =>
    [variable, ...given].every((name) => records.values.has(name));
  const walk = { ...whole, mechanisms: whole.mechanisms.filter(isReady) };
  const slices = sliceRows(walk.layout, records);
  return assembleMoves(
    records,
    slices.map((rows) => ({ rows, moves: walkSlice(walk, takeRecords(records, rows)) })),
  );
}
