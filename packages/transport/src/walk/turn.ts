// Where a variable's turn looks people and their twins up.
import { type ColumnSchema, deriveSeed, FairError } from "@fair/core";
import { quote } from "@fair/core/internal";
import { toFeatures } from "@fair/quantile/internal";
import { allowedValues } from "../rules/allowed.js";
import { breaks } from "../rules/rows.js";
import type { Statement } from "../rules/rule-book.js";
import type { Search } from "../rules/search.js";
import type { Mechanism, MechanismData, Step } from "./mechanism/mechanism.js";
import type { Turn } from "./move-variable.js";
import type { Extent } from "./records/extent.js";
import { groupLabel, type Layout, schemaOf } from "./records/layout.js";
import { valuesOf } from "./records/records.js";
import { boundedSpan, spansWithin } from "./values/bounds.js";
import { WHOLE_NUMBERS } from "./values/grid.js";
import { type Allowed, isAllowed } from "./values/spans.js";
import type { Worlds } from "./worlds.js";

/** A fitted walk along a graph. */
export interface Walk<Part = Mechanism> {
  readonly layout: Layout;
  /** The variables that move, in order. */
  readonly mechanisms: readonly Part[];
  readonly extents: readonly Extent[];
  readonly drawSeed: number;
  /** The correlation between a person's rank and their twin's. Default: 1, and a model has no other. */
  readonly rankCorrelation?: number;
}

/** Rules are solved for values up to this many times the training range beyond it. */
const REACH = 1000;

/**
 * The groups that twins are looked up in, with their shares. For each own group, `groups` has the one to use: the
 * target, but for protected columns that the step reads as observed.
 */
export function lookupGroups(layout: Layout, step: Step): { groups: Int32Array; share: number }[] {
  const keepsOwn = layout.protectedColumns.map(({ name }) => step.observed.includes(name));
  const indices = new Map(layout.groups.map((codes, group) => [codes.join(), group]));
  const towards = (target: readonly number[]): Int32Array =>
    Int32Array.from(layout.groups, (own) => {
      const codes = own.map((code, i) => (keepsOwn[i] ? code : target[i]));
      const found = indices.get(codes.join());
      if (found !== undefined) return found;
      const message = `The variable ${quote(step.variable)} must be looked up in the group ${quote(groupLabel(layout, codes))}, which has no rows. Mark the edges from all protected columns as fair, or none.`;
      throw new FairError("unknown-group", message, { column: step.variable });
    });
  if (!layout.shares || keepsOwn.every(Boolean)) return [{ groups: towards(layout.groups[layout.target]), share: 1 }];
  return layout.shares.map((share, group) => ({ groups: towards(layout.groups[group]), share }));
}

/** All the values that a variable's twins could take. */
function searchOf({ layout, book }: Worlds, { variable, support, groupSupports, anchor }: MechanismData): Search {
  const slot = book.names.indexOf(variable);
  const { levels } = schemaOf(layout, variable);
  if (levels) return { slot, range: [0, levels.length - 1], grid: WHOLE_NUMBERS, hasLevels: true };
  const { min, max } = support;
  const reach = REACH * (Math.max(max - min, Math.abs(max)) || 1);
  const isShared = !anchor && (groupSupports ?? []).every((own) => !own || (own.grid && support.grid));
  return {
    slot,
    range: [min < 0 ? min - reach : 0, max + reach],
    grid: isShared ? support.grid : undefined,
    hasLevels: false,
  };
}

/** What the rules allow each person, and each twin. */
function byRules({ mechanisms }: Walk, worlds: Worlds, mechanism: Mechanism): [Allowed?, Allowed?] {
  const { book, records, layout } = worlds;
  if (!book.names.includes(mechanism.variable)) return [];
  const rest = mechanisms.slice(mechanisms.indexOf(mechanism) + 1);
  const later = rest.filter(({ variable }) => book.names.includes(variable)).map((other) => searchOf(worlds, other));
  const searches = { search: searchOf(worlds, mechanism), later };
  const values = valuesOf(records, mechanism.variable);
  const isWaived =
    layout.constraints?.withExceptions && ((one: Statement, row: number): boolean => breaks(one, worlds.own, row));
  const [own, twin] = [worlds.own, worlds.twin].map((columns) =>
    allowedValues(book, searches, columns, values.length, isWaived),
  );
  // A rule does not bind a person who lacks one of its later columns, and their value may show it.
  return [own?.map((spans, row) => (isAllowed(spans, values[row]) ? spans : undefined)), twin];
}

/** The same within the bounds that were found. */
function restrictions(walk: Walk, worlds: Worlds, mechanism: Mechanism): (Allowed | undefined)[] {
  const { bounds, support } = mechanism;
  const ruled = byRules(walk, worlds, mechanism);
  if (!bounds) return ruled;
  const pairs = Array.from(worlds.records.group, (_, row) => worlds.pair(mechanism, row));
  return (["own", "twin"] as const).map((world, k) =>
    pairs.map((pair, row) => spansWithin(ruled[k]?.[row], boundedSpan(bounds, support, pair, world))),
  );
}

/** What a variable's turn needs that no row changes. */
interface Plan {
  readonly madeFor: Pick<Walk, "layout" | "extents">;
  readonly schemas: readonly ColumnSchema[];
  /** Those of the conditioning set, and then the variable's own. */
  readonly extents: readonly Extent[];
  readonly lookups: ReturnType<typeof lookupGroups>;
}

const plans = new WeakMap<Mechanism, Plan>();

/** A plan is made once, however few rows each call brings. */
export function planOf({ layout, extents }: Walk, mechanism: Mechanism): Plan {
  const known = plans.get(mechanism);
  if (known?.madeFor.layout === layout && known.madeFor.extents === extents) return known;
  const { given, variable } = mechanism;
  const plan = {
    madeFor: { layout, extents },
    schemas: given.map((name) => schemaOf(layout, name)),
    extents: [...given, variable].map((name) => extents.find((extent) => extent.variable === name) as Extent),
    lookups: lookupGroups(layout, mechanism),
  };
  plans.set(mechanism, plan);
  return plan;
}

export function turnOf(walk: Walk, worlds: Worlds, mechanism: Mechanism): Turn {
  const { records } = worlds;
  const { schemas, lookups } = planOf(walk, mechanism);
  // With nothing to condition on there is nothing to overfit, and leaving people out would only disturb their order.
  const leaveOut = schemas.length > 0 ? records.tags : undefined;
  const observed = schemas.map((schema) => worlds.share(schema, valuesOf(records, schema.name)));
  const moved = schemas.map((schema) => worlds.share(schema, worlds.seenBy(mechanism, schema.name)));
  const [own, allowed] = restrictions(walk, worlds, mechanism);
  const { group } = records;
  return {
    own: { x: toFeatures(group.length, observed, group, leaveOut), allowed: own },
    targets: lookups.map(({ groups, share }) => ({
      x: toFeatures(group.length, moved, worlds.groupsIn(groups), leaveOut),
      allowed,
      share,
    })),
    stream: deriveSeed(walk.drawSeed, "draw", mechanism.variable),
    rankCorrelation: walk.rankCorrelation,
  };
}
