import type { ColumnSchema } from "@fair/core";
import { BYSTANDER, type Layout } from "./layout.js";
import { type Records, valuesOf } from "./records.js";

/** What training saw of one variable in each group. */
export interface Extent {
  readonly variable: string;
  readonly low: Float64Array;
  readonly high: Float64Array;
  readonly hasMissing: Uint8Array;
  /** For a variable with levels: whether group g has level k, at `g * levels + k`. */
  readonly hasLevel?: Uint8Array;
}

function measureExtent({ name, levels }: ColumnSchema, groups: number, records: Records): Extent {
  const low = new Float64Array(groups).fill(Number.POSITIVE_INFINITY);
  const high = new Float64Array(groups).fill(Number.NEGATIVE_INFINITY);
  const hasMissing = new Uint8Array(groups);
  const hasLevel = levels && new Uint8Array(groups * levels.length);
  const values = valuesOf(records, name);
  for (let row = 0; row < values.length; row++) {
    const [group, value] = [records.group[row], values[row]];
    if (group === BYSTANDER || records.weights?.[row] === 0) continue;
    if (Number.isNaN(value)) hasMissing[group] = 1;
    if (value < low[group]) low[group] = value;
    if (value > high[group]) high[group] = value;
    if (levels && hasLevel && value >= 0) hasLevel[group * levels.length + value] = 1;
  }
  return { variable: name, low, high, hasMissing, hasLevel };
}

export function measureExtents(layout: Layout, records: Records): Extent[] {
  return layout.variables.map((schema) => measureExtent(schema, layout.groups.length, records));
}

/** Sets the flag of each row whose value was not seen in its group. */
export function flagOutside(extent: Extent, values: Float64Array, groups: Int32Array, flags: Uint8Array): void {
  const { low, high, hasMissing, hasLevel } = extent;
  const levels = hasLevel ? hasLevel.length / low.length : 0;
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    const group = groups[row];
    if (Number.isNaN(value)) flags[row] |= 1 - hasMissing[group];
    else if (hasLevel) flags[row] |= 1 - hasLevel[group * levels + value];
    else if (value < low[group] || value > high[group]) flags[row] = 1;
  }
}
