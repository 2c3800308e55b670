// Checks of what a model file says about the values that a variable takes.
import type { ColumnSchema } from "@fair/core";
import { is, isListOf } from "@fair/core/internal";
import type { Validity } from "../mechanism/mechanism.js";
import type { Anchor } from "../values/anchor.js";
import type { Bound } from "../values/bounds.js";
import type { Dependence, Lookup } from "../values/dependence.js";
import { type Grid, MOST_DECIMALS } from "../values/grid.js";
import { isAmong, type Support } from "../values/support.js";

export const isIndex = (value: unknown, length: number): boolean => is.whole(0, length - 1).accepts(value);

export const hasLength = (values: unknown, length: number): boolean =>
  ArrayBuffer.isView(values) && (values as Uint8Array).length === length;

export function isAscending(values: Float64Array, length: number): boolean {
  return hasLength(values, length) && values.every((value, i) => Number.isFinite(value) && !(value < values[i - 1]));
}

export function isAbsentOr<Value>(value: Value | undefined, test: (value: Value) => boolean): boolean {
  return value === undefined || (value !== null && test(value));
}

export function isGrid({ decimals, step, origin, digits }: Grid): boolean {
  return (
    is.whole(0, MOST_DECIMALS).accepts(decimals) &&
    is.whole(1).accepts(step) &&
    isIndex(origin, step) &&
    isAbsentOr(digits, is.whole(1, MOST_DECIMALS).accepts)
  );
}

function isSupport(support: Support, { kind, levels }: ColumnSchema): boolean {
  const { min, max, atoms, cellLow, cellHigh, isWhole, isClosed, spikes, grid, limit } = support ?? {};
  return (
    isAscending(Float64Array.of(...[min, max].map((end) => (typeof end === "number" ? end : Number.NaN))), 2) &&
    isWhole === (kind !== "continuous") &&
    isClosed === (levels !== undefined) &&
    [atoms, cellLow, cellHigh].every((values) => isAscending(values, atoms?.length)) &&
    isAbsentOr(spikes, (some) => isAscending(some, some.length) && some.every((spike) => isAmong(atoms, spike))) &&
    isAbsentOr(grid, (own) => !levels && isGrid(own)) &&
    isAbsentOr(limit, (size) => is.positive.accepts(size) && size >= Math.max(-min, max)) &&
    (!levels ||
      (atoms[0] === min &&
        atoms.at(-1) === max &&
        atoms.every((code, i) => isIndex(code, levels.length) && code !== atoms[i - 1])))
  );
}

function isAnchor({ parent, offset, offsets, side }: Anchor, parents: readonly string[], groups: number): boolean {
  return (
    isAbsentOr(offsets, (all) => hasLength(all, groups) && all.every(Number.isFinite)) &&
    parents.includes(parent) &&
    is.number.accepts(offset) &&
    [-1, 0, 1].includes(side)
  );
}

function isBound(bound: Bound | null, parents: readonly string[], groups: number): boolean {
  return !!bound && isAnchor(bound, parents, groups) && is.number.accepts(bound.slope) && bound.side !== 0;
}

function isDependence(
  { lookups, group }: Dependence,
  { levels }: ColumnSchema,
  parents: readonly string[],
  groups: number,
): boolean {
  const isValue = (value: number): boolean => (levels ? isIndex(value, levels.length) : Number.isFinite(value));
  const isLookup = (lookup: Lookup | null): boolean =>
    !!lookup &&
    parents.includes(lookup.parent) &&
    isAscending(lookup.keys, lookup.keys?.length) &&
    hasLength(lookup.values, lookup.keys.length) &&
    lookup.values.every((value) => isValue(value) || (lookup.shape === "table" && Number.isNaN(value))) &&
    (lookup.shape === "table" ||
      ((lookup.shape === "steps" || (lookup.shape === "line" && !levels)) &&
        new Set(lookup.keys).size === lookup.keys.length &&
        lookup.keys.length > 1));
  return isListOf(lookups, isLookup) && lookups.length > 0 && isAbsentOr(group, (own) => isIndex(own, groups));
}

/** `parents` are the variables that are known when this one moves. */
export function isValidity(saved: Validity, schema: ColumnSchema, parents: readonly string[], groups: number): boolean {
  return (
    is.texts.accepts(saved.observed) &&
    isSupport(saved.support, schema) &&
    hasLength(saved.spreads, groups) &&
    isAbsentOr(saved.groupSupports, (all) =>
      isListOf(all, (own: Support | null) => own === null || isSupport(own, schema), groups),
    ) &&
    isAbsentOr(
      saved.habit,
      ({ grid, spikes, rareShare }) =>
        !schema.levels && is.number.accepts(rareShare) && isGrid(grid ?? {}) && isAscending(spikes, spikes?.length),
    ) &&
    isAbsentOr(saved.bounds, (all) => !schema.levels && isListOf(all, (bound) => isBound(bound, parents, groups))) &&
    isAbsentOr(saved.anchor, (anchor) => !schema.levels && isAnchor(anchor, parents, groups)) &&
    isAbsentOr(saved.dependence, (dependence) => isDependence(dependence, schema, parents, groups))
  );
}
