import { type Data, FairError, toTable } from "@fair/core";
import { checkOptions, findColumn, is, type OptionRules, withoutRows, withPlainNumbers } from "@fair/core/internal";
import type { LoadOptions, TransformOptions, TransportModel } from "@fair/transport";
import { detailedRules, idText } from "@fair/transport/internal";
import type { AdaptModel } from "./model.js";
import { groupsIn, refuseCountedRows } from "./model-groups.js";
import { modelRule, openModel } from "./stream/any-model.js";
import { listTwins, type Twin, type TwinOptions } from "./twins.js";

/** The options that the twins were served with, and which people to show. */
export interface FindTwinsOptions extends TransformOptions, LoadOptions, Omit<TwinOptions, "set"> {
  /** A model from `adapt` or `transport`, or the bytes that either saved. */
  readonly model: AdaptModel | TransportModel | Uint8Array | ArrayBuffer;
}

const { badRows: _, ...transformRules } = detailedRules;
const rules: OptionRules<FindTwinsOptions> = {
  ...transformRules,
  model: is.required(modelRule),
  learners: is.list,
  rows: is.list,
  ids: is.list,
  columns: is.texts,
};

/** People beside the twins that a model's `transform` gives them. Without an ID, pass all the rows that it was given. */
export async function findTwins(data: Data, options: FindTwinsOptions): Promise<Twin[]> {
  checkOptions("findTwins", options, rules);
  const { model: given, learners, rows, ids, columns, ...transform } = options;
  const [model, whole] = [openModel(given, learners), toTable(data)];
  refuseCountedRows(model, whole, "Or transform the rows, which lists every twin with its count.");
  const { id = model.summary.id } = transform;
  const result = await model.transformDetailedAsync(whole, { ...transform, badRows: rows || ids ? "reject" : "error" });
  // Somebody else's bad row is no reason to withhold this person's twin.
  const idCells = id === undefined ? undefined : findColumn(whole, id)?.cells;
  const wanted = new Set(ids?.map(idText));
  const bad = result.rejected.find(({ row }) => rows?.includes(row) || wanted.has(idText(idCells?.[row])));
  if (bad) throw new FairError(bad.code, bad.message, { column: bad.column, rows: [bad.row] });
  const gone = new Set([...result.dropped, ...result.rejected.map(({ row }) => row)]);
  const dropped = [...gone];
  const kept = new Int32Array(whole.rowCount).map((_, row) => row).filter((row) => !gone.has(row));
  const { protectedAttribute, variables } = model.summary;
  const names = new Set([...protectedAttribute, ...variables.map(({ name }) => name)]);
  const table = withPlainNumbers(withoutRows(whole, dropped), names);
  const groups = groupsIn(model, table).map((label) => ({ label }));
  return listTwins(
    { id, groups, variables: Array.from(names, (name) => ({ name })) },
    { training: { people: { table, kept, dropped, group: kept.map((_, place) => place) }, result } },
    { rows, ids, columns },
  );
}
