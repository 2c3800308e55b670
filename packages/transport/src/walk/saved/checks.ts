// A checksum catches accidents, but anyone can write a file with a good one. These checks keep a malformed walk
// from giving a wrong twin instead of an error.
import { type ColumnSchema, isFairError } from "@fair/core";
import { corruptModel, is, isListOf, isMissing, isNotation } from "@fair/core/internal";
import { ruleBookOf } from "../../rules/rule-book.js";
import { ALL_GROUPS, NO_FOLD } from "../mechanism/fit-jobs.js";
import type { SavedMechanism } from "../mechanism/mechanism.js";
import { hasSoundBands } from "../records/bands.js";
import type { Extent } from "../records/extent.js";
import { columnOf, type Layout, missingRule, stateName, strengthRule } from "../records/layout.js";
import type { Walk } from "../turn.js";
import { MOST_DECIMALS } from "../values/grid.js";
import { hasLength, isAbsentOr, isAscending, isGrid, isIndex, isValidity } from "./validity-checks.js";

function all<Item>(list: readonly Item[] | undefined, test: (item: Item, index: number) => boolean): boolean {
  return Array.isArray(list) && list.every((item, index) => is.object.accepts(item) && test(item, index));
}

const isDistinct = (values: ArrayLike<unknown>): boolean => new Set(Array.from(values)).size === values.length;
const isOptionalText = (value: unknown): boolean => value === undefined || typeof value === "string";

function isSchema({ name, kind, levels, notation, states, float32 }: ColumnSchema): boolean {
  if (typeof name !== "string" || !isAbsentOr(states, is.texts.accepts)) return false;
  if (!isAbsentOr(float32, is.oneOf("rounded", "widened", "printed").accepts)) return false;
  if (kind === "continuous" || kind === "integer") return levels === undefined && isAbsentOr(notation, isNotation);
  return ["binary", "ordinal", "nominal"].includes(kind) && is.texts.accepts(levels) && isDistinct(levels ?? []);
}

function areShares(shares: readonly number[], groups: number): boolean {
  return (
    isListOf(shares, is.positive.accepts, groups) && Math.abs(shares.reduce((sum, share) => sum + share) - 1) < 1e-9
  );
}

function hasSoundRules(layout: Layout): boolean {
  const { rules, withExceptions, formulas } = layout.constraints ?? {};
  const areFormulas = all(
    formulas,
    ({ text, grid, isRounded }) =>
      is.text.accepts(text) && isAbsentOr(grid, isGrid) && isAbsentOr(isRounded, is.boolean.accepts),
  );
  if (!areFormulas || !is.texts.accepts(rules) || !isAbsentOr(withExceptions, is.texts.accepts)) return false;
  try {
    const book = ruleBookOf(layout);
    return book.formulas.every(({ slot }) => layout.variables.some(({ name }) => name === book.names[slot]));
  } catch (error) {
    if (isFairError(error)) return false;
    throw error;
  }
}

function hasSoundBlanks({ blanks, variables }: Layout): boolean {
  const schemaOf = (wanted: string): ColumnSchema | undefined => variables.find(({ name }) => name === wanted);
  return all(
    blanks,
    ({ column, tokens, cell, isBesideText, like }) =>
      schemaOf(column) !== undefined &&
      isListOf(tokens, (token) => typeof token === "string") &&
      schemaOf(stateName(column))?.levels?.length === tokens.length + 1 &&
      isMissing(cell) &&
      typeof isBesideText === "boolean" &&
      typeof like === "string",
  );
}

export function checkSavedLayout(content: unknown): Layout {
  const layout = (content ?? {}) as Layout;
  const { protectedColumns, groups, variables, inputs, outcome } = layout;
  const isGroup = (codes: readonly number[]): boolean =>
    Array.isArray(codes) &&
    codes.length === protectedColumns.length &&
    codes.every((code, i) => isIndex(code, protectedColumns[i].levels.length));
  const hasColumns =
    all(protectedColumns, (schema) => isSchema(schema) && schema.kind === "nominal") && all(variables, isSchema);
  const names = new Set(hasColumns ? variables.map((schema) => schema.name) : []);
  const isValid =
    hasColumns &&
    protectedColumns.length > 0 &&
    isDistinct([...protectedColumns, ...variables].map((schema) => schema.name)) &&
    all(groups, isGroup) &&
    isDistinct(groups.map(String)) &&
    isIndex(layout.target, groups.length) &&
    typeof layout.hasBystanders === "boolean" &&
    is.texts.accepts(inputs) &&
    inputs.every((name) => names.has(name)) &&
    (outcome === undefined || names.has(outcome)) &&
    isOptionalText(layout.id) &&
    missingRule.accepts(layout.missing) &&
    isOptionalText(layout.counts) &&
    isAbsentOr(layout.strength, strengthRule.accepts) &&
    isAbsentOr(layout.shares, (shares) => areShares(shares, groups.length)) &&
    isAbsentOr(layout.padding, (all) => isListOf(all, is.whole(0, MOST_DECIMALS).accepts, variables.length)) &&
    isAbsentOr(layout.levelKeys, (all) =>
      isListOf(all, (keys) => keys === null || isListOf(keys, is.whole(0).accepts), variables.length),
    ) &&
    isAbsentOr(layout.bands, () => hasSoundBands(layout)) &&
    isAbsentOr(layout.blanks, () => hasSoundBlanks(layout)) &&
    isAbsentOr(layout.constraints, () => hasSoundRules(layout));
  if (!isValid) throw corruptModel("its description of the columns and groups is malformed");
  return layout;
}

export function checkSavedExtents(content: unknown, { variables, groups }: Layout): readonly Extent[] {
  const extents = content as readonly Extent[];
  const isExtent = ({ variable, low, high, hasMissing, hasLevel }: Extent, i: number): boolean => {
    const levels = variables[i]?.levels;
    const hasLevels = levels ? hasLength(hasLevel, groups.length * levels.length) : hasLevel === undefined;
    return (
      variable === variables[i]?.name &&
      hasLevels &&
      [low, high, hasMissing].every((part) => hasLength(part, groups.length))
    );
  };
  if (!all(extents, isExtent) || extents.length !== variables.length)
    throw corruptModel("its training ranges are malformed");
  return extents;
}

function isMechanism(saved: SavedMechanism, layout: Layout, schemas: ReadonlyMap<string, ColumnSchema>): boolean {
  const { variable, given, rule, order, warps, shares, learner } = saved;
  const schema = schemas.get(variable);
  if (!schema || !is.texts.accepts(given)) return false;
  const groups = layout.groups.length;
  const classes = schema.levels?.length ?? 0;
  const banded = (layout.bands ?? []).map(({ name }) => name);
  const isRead = (name: string): boolean =>
    schemas.has(name) &&
    (columnOf(layout, variable) === layout.outcome || [...layout.inputs, ...banded].includes(columnOf(layout, name)));
  const strata = ArrayBuffer.isView(saved.strata) ? new Set(saved.strata).size : groups;
  const perPart = Array.isArray(shares) ? shares.length / (saved.anchor ? 2 : 1) : 0;
  return (
    [variable, ...given].every(isRead) &&
    (rule === "rank" || (classes > 0 && (rule === "least-change" || rule === "redraw"))) &&
    (order === undefined ||
      (hasLength(order, classes) && isDistinct(order) && order.every((code) => isIndex(code, classes)))) &&
    isValidity(saved, schema, [...given, ...banded], groups) &&
    isAbsentOr(saved.strata, (all) => hasLength(all, groups) && all.every((stratum) => isIndex(stratum, strata))) &&
    isAbsentOr(
      saved.rankSpreads,
      (all) => hasLength(all, 2 * groups) && all.every((spread) => spread >= 1 && spread < Infinity),
    ) &&
    (warps === undefined ||
      (Array.isArray(warps) &&
        warps.length === groups &&
        warps.every(
          (warp) =>
            warp === null ||
            (warp?.values?.length > 0 &&
              [warp.values, warp.learned].every((knots) => isAscending(knots, warp.values.length))),
        ))) &&
    saved.foldOf === undefined &&
    isOptionalText(saved.form) &&
    is.texts.accepts([learner?.name, learner?.version]) &&
    (perPart === 1 || perPart === strata) &&
    all(
      shares,
      ({ fold, group, isAnchor }, i) =>
        fold === NO_FOLD &&
        (group === i % strata ? perPart === strata : group === ALL_GROUPS && perPart === 1) &&
        isAnchor === (i >= perPart || undefined),
    )
  );
}

export function checkSavedWalk(content: unknown): Walk<SavedMechanism> {
  const walk = (content ?? {}) as Walk<SavedMechanism>;
  const layout = checkSavedLayout(walk.layout);
  checkSavedExtents(walk.extents, layout);
  const schemas = new Map(layout.variables.map((schema) => [schema.name, schema]));
  const isValid =
    is.seed.accepts(walk.drawSeed) &&
    all(walk.mechanisms, (mechanism) => isMechanism(mechanism, layout, schemas)) &&
    isDistinct(walk.mechanisms.map((mechanism) => mechanism.variable));
  if (!isValid) throw corruptModel("a step of its walk is malformed");
  return walk;
}
