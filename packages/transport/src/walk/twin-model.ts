import { type Data, FairError, type SameShape, type Table, toTable, type Warning } from "@fair/core";
import {
  checkOptions,
  findColumn,
  inShapeOf,
  is,
  isMissing,
  missingCellsError,
  type OptionRules,
} from "@fair/core/internal";
import { takeValues } from "@fair/quantile/internal";
import { drawnVariables, noIdWarnings, refuseSharedDraws } from "./draws.js";
import { type Finish, finishMoves, type Outline } from "./finish.js";
import { hasDerivedOutcome, heldOutcomeWarnings, rowsAtOddsWithOutcome } from "./held-outcome.js";
import { putTogether } from "./records/counts.js";
import type { Extent } from "./records/extent.js";
import { columnOf, type Layout, type MissingPolicy, missingRule, strengthRule } from "./records/layout.js";
import { assembleMoves, type Moves, type OutsideRow, outsideRows, writeMoves } from "./records/moves.js";
import { type Reading, type RejectedRow, readRecords } from "./records/read.js";
import { mapValues, type Records, takeRecords } from "./records/records.js";
import { everyRow } from "./records/rows.js";

/** Options for finding the twins of new rows. */
export interface TransformOptions {
  /** Also adapt the outcome column, which the rows must then have. Default: false, and it stays as it is. */
  readonly adaptOutcome?: boolean;
  /** The column that identifies people. Default: the one named at fit time, if any. */
  readonly id?: string;
  /** What to do with a missing cell. Default: as at fit time. Only `transformDetailed` drops rows. */
  readonly missing?: MissingPolicy;
  /** For a level that training never saw: "error" (the default), or "flag" the row and treat the cell as missing. */
  readonly unseen?: "error" | "flag";
  /** The seed of the draws that break ties and move categories. Default: as at fit time. */
  readonly drawSeed?: number;
  /** How far people move, from 0 (the record as observed) to 1 (the full twin). Default: as at fit time. */
  readonly strength?: number;
  /**
   * The position of the first row in a longer input. Without an ID, draws depend on position, so a call that gives
   * neither is refused if it is too short to spread them. Default: 0.
   */
  readonly firstRow?: number;
}

/** Options for `transformDetailed`. */
export interface DetailedTransformOptions extends TransformOptions {
  /** For a row that cannot be read: "error" (the default), or "reject" to list it and go on. */
  readonly badRows?: "error" | "reject";
}

/** Twins, with what happened to each row. */
export interface Transformed<Rows> {
  /** The twins, in the input's order and shape, without dropped or rejected rows. */
  readonly data: Rows;
  /** Set when rows have counts, and so may be split: the index in the input of each row of `data`. */
  readonly sources?: Int32Array;
  /** For each variable that moves by rank, the rank of each row of `data` in its own group; NaN if it did not move. */
  readonly ranks: Readonly<Record<string, Float64Array>>;
  /** The rows whose twins rest on extrapolation. */
  readonly outside: readonly OutsideRow[];
  /** The indices of the input rows that were dropped for a missing value. */
  readonly dropped: readonly number[];
  /** The input rows that could not be read. */
  readonly rejected: readonly RejectedRow[];
  /** What to know of these twins. They hold no counts, so that batches repeat them word for word. */
  readonly warnings: readonly Warning[];
}

/** A fitted map from people to their twins. It needs no training data. */
export interface TwinModel {
  /** The twins of new rows, in the shape that the rows came in. It refuses to drop a row. */
  transform<Input extends Data>(data: Input, options?: TransformOptions): SameShape<Input>;
  /** The same twins, with each row's ranks and overlap flags. */
  transformDetailed<Input extends Data>(data: Input, options?: DetailedTransformOptions): Transformed<SameShape<Input>>;
  /** `transform` for any learner, including one whose models answer with promises. */
  transformAsync<Input extends Data>(data: Input, options?: TransformOptions): Promise<SameShape<Input>>;
  /** `transformDetailed` for any learner, including one whose models answer with promises. */
  transformDetailedAsync<Input extends Data>(
    data: Input,
    options?: DetailedTransformOptions,
  ): Promise<Transformed<SameShape<Input>>>;
  /** The model as the bytes of a model file. */
  save(): Uint8Array;
}

/** Rows to move. With `holdOutcome`, rules bind their twins to the outcome as it was observed. */
export interface MoveJob {
  readonly records: Records;
  readonly drawSeed: number;
  readonly holdOutcome?: boolean;
}

/** What one method of transport supplies. */
export interface Mover extends Outline {
  readonly extents: readonly Extent[];
  /** The variables that adapting the outcome needs, when this method can do that. */
  readonly outcomeInputs?: readonly string[];
  /** The full twins. */
  move(job: MoveJob): Moves;
  /** The same, for a method that may have to wait for its learners. */
  moveAsync?(job: MoveJob): Promise<Moves>;
  save(): Uint8Array;
}

const transformRules: OptionRules<TransformOptions> = {
  adaptOutcome: is.boolean,
  id: is.text,
  missing: missingRule,
  unseen: is.oneOf("error", "flag"),
  drawSeed: is.seed,
  strength: strengthRule,
  firstRow: is.whole(0),
};
export const detailedRules: OptionRules<DetailedTransformOptions> = {
  ...transformRules,
  badRows: is.oneOf("error", "reject"),
};

/** Finished moves as a table. The people of a counted row are put together again, unless `apart` is set. */
export function describeMoves(
  layout: Layout,
  reading: Reading,
  moves: Moves,
  finish: Finish & { readonly apart?: boolean },
): Transformed<Table> {
  const { strength, apart } = finish;
  const withOutcome = finish.withOutcome || hasDerivedOutcome(layout);
  const { dropped, rejected, records, kept } = reading;
  const table = strength === 0 ? reading.table : writeMoves(layout, reading, moves, withOutcome);
  const ownRanks = new Map([...moves.ranks].filter(([name]) => columnOf(layout, name) === name));
  const whole = {
    data: table,
    ranks: Object.fromEntries(ownRanks),
    outside: outsideRows(reading, moves),
    dropped,
    rejected,
    warnings: finish.withOutcome ? [] : heldOutcomeWarnings(layout, records),
  };
  if (!records.counts || apart) return whole;
  const written = [...moves.values].flatMap(([name, values]) =>
    withOutcome || columnOf(layout, name) !== layout.outcome ? [values] : [],
  );
  const { table: data, firsts } = putTogether({ table, records, kept }, layout.counts as string, written);
  const ranks = Object.fromEntries(mapValues(ownRanks, (column) => takeValues(column, firsts)));
  return { ...whole, data, ranks, sources: takeValues(kept, firsts) };
}

/** A transformation under way. Its driver moves the rows, with or without waiting for learners. */
type Transforming = Generator<MoveJob, Transformed<Table>, Moves>;

/** Only the twins that do not suit their observed outcome are walked again, so the others never depend on it. */
function* moveRecords(layout: Layout, job: MoveJob, withOutcome: boolean): Generator<MoveJob, Moves, Moves> {
  const moves = yield job;
  if (withOutcome || !layout.constraints) return moves;
  const rows = rowsAtOddsWithOutcome(layout, job.records, moves);
  if (rows.length === 0) return moves;
  const held = yield { ...job, records: takeRecords(job.records, rows), holdOutcome: true };
  return assembleMoves(job.records, [
    { rows: everyRow(job.records.group.length), moves },
    { rows, moves: held },
  ]);
}

function* transforming(mover: Mover, table: Table, options: DetailedTransformOptions): Transforming {
  const { id = mover.layout.id, missing = mover.layout.missing, adaptOutcome = false } = options;
  const isAsFitted = id === mover.layout.id && missing === mover.layout.missing;
  const layout = isAsFitted ? mover.layout : { ...mover.layout, id, missing };
  const names = adaptOutcome ? mover.outcomeInputs : layout.inputs;
  if (!names)
    throw new FairError("no-outcome", "This model was not fitted to adapt an outcome. Leave that option out.");
  // An empty array of rows names no columns, and there is nothing to ask of them.
  if (table.columns.length === 0 && table.rowCount === 0)
    return { data: table, ranks: {}, outside: [], dropped: [], rejected: [], warnings: [] };
  const reading = readRecords(table, layout, names, options);
  const { records } = reading;
  const { drawSeed = mover.drawSeed, strength = layout.strength ?? 1 } = options;
  const mayDraw = id === undefined && strength > 0;
  const drawn = mayDraw ? drawnVariables(layout, mover.mechanisms).filter((name) => names.includes(name)) : [];
  if (drawn.length > 0 && options.firstRow === undefined && records.group.length > 0)
    refuseSharedDraws(layout, mover.extents, drawn, Math.max(table.rowCount, records.group.length));
  const moves = yield* moveRecords(mover.layout, { records, drawSeed }, adaptOutcome);
  const finish = { strength, withOutcome: adaptOutcome };
  const outline = { layout: mover.layout, mechanisms: mover.mechanisms, drawSeed };
  const result = describeMoves(layout, reading, finishMoves(outline, records, moves, finish), finish);
  return drawn.length > 0 ? { ...result, warnings: [...result.warnings, ...noIdWarnings(layout, drawn)] } : result;
}

function transformTable(mover: Mover, table: Table, options: DetailedTransformOptions): Transformed<Table> {
  const steps = transforming(mover, table, options);
  let step = steps.next();
  while (!step.done) step = steps.next(mover.move(step.value));
  return step.value;
}

async function transformTableAsync(
  mover: Mover,
  table: Table,
  options: DetailedTransformOptions,
): Promise<Transformed<Table>> {
  const steps = transforming(mover, table, options);
  let step = steps.next();
  while (!step.done) step = steps.next(await (mover.moveAsync ?? mover.move)(step.value));
  return step.value;
}

/** Bare rows cannot show which of them are gone, and callers pair them with the input by position. */
function everyTwin({ layout }: Mover, table: Table, { data, dropped }: Transformed<Table>, id?: string): Table {
  if (dropped.length === 0) return data;
  const names = [...layout.protectedColumns.map(({ name }) => name), ...layout.inputs, id ?? layout.id];
  const columns = [...names, layout.counts, layout.outcome].flatMap((name) => (name && findColumn(table, name)) || []);
  const { name, cells } = columns.find(({ cells }) => isMissing(cells[dropped[0]])) ?? columns[0];
  const rows = dropped.filter((row) => isMissing(cells[row]));
  const remedy = "Leaving rows out would misalign the twins with the input. Use transformDetailed, which lists them.";
  throw missingCellsError(table, name, rows, remedy);
}

/** Registered, so that two installed copies agree on it. */
const LAYOUT = Symbol.for("fair.layout");

/** How a model reads and writes rows. */
export function layoutOf(model: TwinModel): Layout {
  return Reflect.get(model, LAYOUT);
}

export function createTwinModel(mover: Mover): TwinModel {
  return {
    ...{ [LAYOUT]: mover.layout },
    transform(data, options = {}) {
      checkOptions("transform", options, transformRules);
      const table = toTable(data);
      return inShapeOf(data, everyTwin(mover, table, transformTable(mover, table, options), options.id));
    },
    transformDetailed(data, options = {}) {
      checkOptions("transformDetailed", options, detailedRules);
      const result = transformTable(mover, toTable(data), options);
      return { ...result, data: inShapeOf(data, result.data) };
    },
    async transformAsync(data, options = {}) {
      checkOptions("transformAsync", options, transformRules);
      const table = toTable(data);
      return inShapeOf(data, everyTwin(mover, table, await transformTableAsync(mover, table, options), options.id));
    },
    async transformDetailedAsync(data, options = {}) {
      checkOptions("transformDetailedAsync", options, detailedRules);
      const result = await transformTableAsync(mover, toTable(data), options);
      return { ...result, data: inShapeOf(data, result.data) };
    },
    save: () => mover.save(),
  };
}
