// The twins that a model serves for the audited rows: all the way, and with the outcome, which the scorer gets too.
import { deriveSeed, FairError, isFairError, type Table, type Warning } from "@fair/core";
import { extendKey, findColumn, isMissing, plural, quoteList, textKey, withoutRows } from "@fair/core/internal";
import type { OutsideRow, Transformed } from "@fair/transport";
import { idText } from "@fair/transport/internal";
import { groupsIn, targetOf } from "../model-groups.js";
import type { AnyModel } from "../stream/any-model.js";
import type { AuditOptions } from "./options.js";
import type { AuditSummary } from "./results.js";

/** The rows of one group that share an ID, and what that person's draws depend on. */
export interface Person {
  readonly key: number;
  readonly rows: number[];
}

export interface Served {
  readonly model: AnyModel;
  /** The rows that have a twin, and the index of each in the data. */
  readonly people: Table;
  readonly kept: readonly number[];
  /** Each of those rows' group, as the model spells it. */
  readonly groups: readonly string[];
  /** In an order that, with an ID, does not depend on that of the rows. */
  readonly persons: readonly Person[];
  readonly twins: Table;
  /** The columns that may differ in a twin: the protected ones, and then the others in causal order. */
  readonly moved: readonly string[];
  readonly outside: readonly OutsideRow[];
  readonly id?: string;
  readonly warnings: readonly Warning[];
  /** The twins of a later draw, from 1. */
  redraw(draw: number): Promise<Table>;
}

function withRole({ summary }: AnyModel, wanted: string): string[] {
  return summary.variables.filter((v) => ("role" in v ? v.role : "adapted") === wanted).map(({ name }) => name);
}

export function describeTwins({ model, moved }: Served): NonNullable<AuditSummary["twins"]> {
  const { summary } = model;
  return {
    target: targetOf(model),
    moved,
    resolving: withRole(model, "resolving"),
    ...(summary.graph && { graph: summary.graph }),
    ...("fairEdges" in summary && { fairEdges: summary.fairEdges }),
  };
}

function listPersons(table: Table, id: string | undefined, groups: readonly string[]): Person[] {
  const ids = id === undefined ? undefined : findColumn(table, id)?.cells;
  const persons = new Map<number, Person>();
  for (const [row, group] of groups.entries()) {
    const key = ids && !isMissing(ids[row]) ? extendKey(textKey(idText(ids[row])), textKey(group)) : row;
    if (!persons.has(key)) persons.set(key, { key, rows: [] });
    persons.get(key)?.rows.push(row);
  }
  return [...persons.values()].sort((a, b) => a.key - b.key);
}

type Move = (adaptOutcome: boolean) => Promise<Transformed<Table>>;

/** New applicants have no outcome yet, and some tables lack its causes. It then stays, and costs no row its twin. */
async function withOutcomeIfPossible(move: Move): Promise<[Transformed<Table>, adaptOutcome: boolean]> {
  const moved = await move(true).catch((error) => {
    if (!isFairError(error)) throw error;
  });
  if (moved?.dropped.length === 0) return [moved, true];
  const held = await move(false);
  return moved?.dropped.length === held.dropped.length ? [moved, true] : [held, false];
}

export async function serveTwins(model: AnyModel, table: Table, options: AuditOptions): Promise<Served> {
  const { summary } = model;
  const { id = summary.id, missing, unseen, drawSeed = summary.drawSeed } = options;
  const move = (adaptOutcome: boolean, seed: number = drawSeed): Promise<Transformed<Table>> =>
    model.transformDetailedAsync(table, {
      id,
      missing,
      unseen,
      adaptOutcome,
      drawSeed: seed,
      strength: 1,
      firstRow: 0,
    });
  const adapted = withRole(model, "adapted");
  const hasOutcome = adapted.some((name) => name === summary.outcome && findColumn(table, name));
  const [{ data, dropped, outside }, adaptOutcome] = hasOutcome
    ? await withOutcomeIfPossible(move)
    : [await move(false), false];
  if (data.rowCount === 0) throw new FairError("no-rows", "Every row has a missing value, so none has a twin.");
  const derived = (summary.derived ?? []).map(({ columns }) => columns[0]);
  const moved = [
    ...summary.protectedAttribute,
    ...adapted.filter((name) => adaptOutcome || name !== summary.outcome),
    ...derived,
  ];
  const people = withoutRows(table, dropped);
  const groups = groupsIn(model, people);
  const gone = new Set(dropped);
  const isOtherAttribute = ![options.protectedAttribute]
    .flat()
    .some((name) => summary.protectedAttribute.includes(`${name}`));
  const warnings: (Warning | false)[] = [
    dropped.length > 0 && {
      code: "dropped-rows",
      message: `Left out ${plural(dropped.length, "row")} with missing values, which have no twin.`,
    },
    outside.length > 0 && {
      code: "twins-outside",
      message: `For ${plural(outside.length, "row")}, the twin rests on extrapolation. The reasons mark each.`,
    },
    (summary.strength ?? 1) < 1 && {
      code: "partial-model",
      message: `The model was fitted with the strength ${summary.strength}. The audit uses its full twins, since partial ones would hide discrimination.`,
    },
    isOtherAttribute && {
      code: "other-attribute",
      message: `The twins differ in ${quoteList(summary.protectedAttribute)}, and not in the columns that hold these groups.`,
    },
  ];
  return {
    ...{ model, id, outside, people, groups },
    persons: listPersons(people, id, groups),
    moved: [...new Set(moved)].filter((name) => findColumn(table, name)),
    kept: Array.from({ length: table.rowCount }, (_, row) => row).filter((row) => !gone.has(row)),
    twins: data,
    warnings: warnings.filter((warning) => warning !== false),
    redraw: async (draw) => (await move(adaptOutcome, deriveSeed(drawSeed, "draw", draw))).data,
  };
}
