// The twins that a model serves for the audited rows.
import { deriveSeed, FairError, type Table, type Warning } from "@fair/core";
import { plural, quoteList, withoutRows } from "@fair/core/internal";
import type { OutsideRow, Transformed } from "@fair/transport";
import { targetOf } from "../model-groups.js";
import type { AnyModel } from "../stream/any-model.js";
import type { AuditOptions } from "./options.js";
import type { AuditSummary } from "./results.js";

export interface Served {
  readonly model: AnyModel;
  /** The rows that have a twin, and the index of each in the data. */
  readonly people: Table;
  readonly kept: readonly number[];
  readonly twins: Table;
  readonly outside: readonly OutsideRow[];
  readonly id?: string;
  readonly warnings: readonly Warning[];
  /** The twins of a later draw, from 1. */
  redraw(draw: number): Promise<Table>;
}

export function describeTwins(model: AnyModel): NonNullable<AuditSummary["twins"]> {
  const { summary } = model;
  const withRole = (wanted: string): string[] =>
    summary.variables.filter((v) => ("role" in v ? v.role : "adapted") === wanted).map(({ name }) => name);
  return {
    target: targetOf(model),
    moved: [...summary.protectedAttribute, ...withRole("adapted").filter((name) => name !== summary.outcome)],
    resolving: withRole("resolving"),
    ...(summary.graph && { graph: summary.graph }),
    ...("fairEdges" in summary && { fairEdges: summary.fairEdges }),
  };
}

export async function serveTwins(model: AnyModel, table: Table, options: AuditOptions): Promise<Served> {
  const { summary } = model;
  const { id = summary.id, missing, unseen, drawSeed = summary.drawSeed } = options;
  const move = (drawSeed: number): Promise<Transformed<Table>> =>
    model.transformDetailedAsync(table, { id, missing, unseen, drawSeed, firstRow: 0 });
  const { data, dropped, outside } = await move(drawSeed);
  if (data.rowCount === 0) throw new FairError("no-rows", "Every row has a missing value, so none has a twin.");
  const gone = new Set(dropped);
  const isOtherAttribute = ![options.protectedAttribute]
    .flat()
    .some((name) => summary.protectedAttribute.includes(`${name}`));
  const warnings = [
    dropped.length > 0 && {
      code: "dropped-rows",
      message: `Left out ${plural(dropped.length, "row")} with missing values, which have no twin.`,
    },
    outside.length > 0 && {
      code: "twins-outside",
      message: `For ${plural(outside.length, "row")}, the twin rests on extrapolation. The reasons mark each.`,
    },
    isOtherAttribute && {
      code: "other-attribute",
      message: `The twins differ in ${quoteList(summary.protectedAttribute)}, and not in the columns that hold these groups.`,
    },
  ];
  return {
    ...{ model, id, outside },
    people: withoutRows(table, dropped),
    kept: Array.from({ length: table.rowCount }, (_, row) => row).filter((row) => !gone.has(row)),
    twins: data,
    warnings: warnings.filter((warning) => warning !== false),
    redraw: async (draw) => (await move(deriveSeed(drawSeed, "draw", draw))).data,
  };
}
