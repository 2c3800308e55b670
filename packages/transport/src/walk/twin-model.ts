import { type Data, FairError, type SameShape, type Table, toTable } from "@fair/core";
import { checkOptions, inShapeOf, is, type OptionRules } from "@fair/core/internal";
import { takeValues } from "@fair/quantile/internal";
import { type Finish, finishMoves, type Outline } from "./finish.js";
import { bandTwins } from "./records/bands.js";
import { putTogether } from "./records/counts.js";
import { type Layout, type MissingPolicy, missingRule, strengthRule } from "./records/layout.js";
import { type Moves, type OutsideRow, outsideRows, writeMoves } from "./records/moves.js";
import { type Reading, type RejectedRow, readRecords } from "./records/read.js";
import { mapValues, type Records } from "./records/records.js";

/** Options for finding the twins of new rows. */
export interface TransformOptions {
  /** Also adapt the outcome column, which the rows must then have. Default: false, and it stays as it is. */
  readonly adaptOutcome?: boolean;
  /** The column that identifies people. Default: the one named at fit time, if any. */
  readonly id?: string;
  /** What to do with a missing cell. Default: as at fit time. */
  readonly missing?: MissingPolicy;
  /** For a level that training never saw: "error" (the default), or "flag" the row and treat the cell as missing. */
  readonly unseen?: "error" | "flag";
  /** The seed of the draws that break ties and move categories. Default: as at fit time. */
  readonly drawSeed?: number;
  /** How far people move, from 0 (the record as observed) to 1 (the full twin). Default: as at fit time. */
  readonly strength?: number;
  /** The position of the first row in a longer input. Without an ID, draws depend on position. Default: 0. */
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
}

/** A fitted map from people to their twins. It needs no training data. */
export interface TwinModel {
  /** The twins of new rows, in the shape that the rows came in. */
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

/** What one method of transport supplies. */
export interface Mover extends Outline {
  /** The variables that adapting the outcome needs, when this method can do that. */
  readonly outcomeInputs?: readonly string[];
  /** The full twins. */
  move(records: Records, drawSeed: number): Moves;
  /** The same, for a method that may have to wait for its learners. */
  moveAsync?(records: Records, drawSeed: number): Promise<Moves>;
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
  { strength, withOutcome, apart, drawSeed }: Finish & Pick<Outline, "drawSeed"> & { readonly apart?: boolean },
): Transformed<Table> {
  const { dropped, rejected, records, kept } = reading;
  const banded = strength === 0 ? new Map<string, Float64Array>() : bandTwins(layout, reading, drawSeed);
  const table = strength === 0 ? reading.table : writeMoves(layout, reading, moves, withOutcome, banded);
  const whole = {
    data: table,
    ranks: Object.fromEntries(moves.ranks),
    outside: outsideRows(reading, moves),
    dropped,
    rejected,
  };
  if (!records.counts || apart) return whole;
  const written = [...moves.values].flatMap(([name, values]) =>
    withOutcome || name !== layout.outcome ? [values] : [],
  );
  const { table: data, firsts } = putTogether({ table, records, kept }, layout.counts as string, [
    ...written,
    ...banded.values(),
  ]);
  const ranks = Object.fromEntries(mapValues(moves.ranks, (column) => takeValues(column, firsts)));
  return { ...whole, data, ranks, sources: takeValues(kept, firsts) };
}

/** Rows that have been read, and what makes a table of their moves. */
interface Request {
  readonly records: Records;
  readonly drawSeed: number;
  describe(moves: Moves): Transformed<Table>;
}

function readRequest(mover: Mover, table: Table, options: DetailedTransformOptions): Request | undefined {
  const { id = mover.layout.id, missing = mover.layout.missing, adaptOutcome = false } = options;
  const isAsFitted = id === mover.layout.id && missing === mover.layout.missing;
  const layout = isAsFitted ? mover.layout : { ...mover.layout, id, missing };
  const names = adaptOutcome ? mover.outcomeInputs : layout.inputs;
  if (!names)
    throw new FairError("no-outcome", "This model was not fitted to adapt an outcome. Leave that option out.");
  // An empty array of rows names no columns, and there is nothing to ask of them.
  if (table.columns.length === 0 && table.rowCount === 0) return undefined;
  const reading = readRecords(table, layout, names, options);
  const { drawSeed = mover.drawSeed, strength = layout.strength ?? 1 } = options;
  const finish = { strength, withOutcome: adaptOutcome, drawSeed };
  const outline = { layout: mover.layout, mechanisms: mover.mechanisms, drawSeed };
  const { records } = reading;
  const describe = (moves: Moves): Transformed<Table> =>
    describeMoves(layout, reading, finishMoves(outline, records, moves, finish), finish);
  return { records, drawSeed, describe };
}

const untouched = (data: Table): Transformed<Table> => ({ data, ranks: {}, outside: [], dropped: [], rejected: [] });

function transformTable(mover: Mover, table: Table, options: DetailedTransformOptions): Transformed<Table> {
  const request = readRequest(mover, table, options);
  return request?.describe(mover.move(request.records, request.drawSeed)) ?? untouched(table);
}

async function transformTableAsync(
  mover: Mover,
  table: Table,
  options: DetailedTransformOptions,
): Promise<Transformed<Table>> {
  const request = readRequest(mover, table, options);
  const move = mover.moveAsync ?? mover.move;
  return request?.describe(await move(request.records, request.drawSeed)) ?? untouched(table);
}

export function createTwinModel(mover: Mover): TwinModel {
  return {
    transform(data, options = {}) {
      checkOptions("transform", options, transformRules);
      return inShapeOf(data, transformTable(mover, toTable(data), options).data);
    },
    transformDetailed(data, options = {}) {
      checkOptions("transformDetailed", options, detailedRules);
      const result = transformTable(mover, toTable(data), options);
      return { ...result, data: inShapeOf(data, result.data) };
    },
    async transformAsync(data, options = {}) {
      checkOptions("transformAsync", options, transformRules);
      return inShapeOf(data, (await transformTableAsync(mover, toTable(data), options)).data);
    },
    async transformDetailedAsync(data, options = {}) {
      checkOptions("transformDetailedAsync", options, detailedRules);
      const result = await transformTableAsync(mover, toTable(data), options);
      return { ...result, data: inShapeOf(data, result.data) };
    },
    save: () => mover.save(),
  };
}
