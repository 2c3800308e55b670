import type { ColumnSchema } from "@fair/core";
import { isRareLevel } from "@fair/core/internal";
import { publicRange } from "../values/public-values.js";
import type { Layout } from "./layout.js";
import { clustersOf, type Records, rowsByGroup, sharedColumn, tallyGroups } from "./records.js";
import { everyRow, rowsWithValue } from "./rows.js";

/** What training saw of one variable in each group. A group of too few people has what all groups have. */
export interface Extent {
  readonly variable: string;
  readonly low: Float64Array;
  readonly high: Float64Array;
  readonly hasMissing: Uint8Array;
  /** For a variable with levels: whether group g has level k, at `g * levels + k`. */
  readonly hasLevel?: Uint8Array;
}

function measureExtent(schema: ColumnSchema, members: readonly Int32Array[], records: Records): Extent {
  const { name, levels } = schema;
  const [low, high] = [new Float64Array(members.length), new Float64Array(members.length)];
  const hasMissing = new Uint8Array(members.length);
  const hasLevel = levels && new Uint8Array(members.length * levels.length);
  const column = sharedColumn(schema, records);
  for (const [group, seen] of tallyGroups(column, clustersOf(records), members).entries()) {
    const rows = members[group];
    const ends = levels || seen.total === 0 ? [seen.values[0], seen.values.at(-1)] : publicRange(seen);
    [low[group], high[group]] = [ends[0] ?? Number.POSITIVE_INFINITY, ends[1] ?? Number.NEGATIVE_INFINITY];
    hasMissing[group] = Number(rowsWithValue(column.values, rows).length < rows.length);
    // Next to nothing is known of a rare level, so whoever has one is flagged.
    if (levels && hasLevel)
      for (const code of seen.values) hasLevel[group * levels.length + code] = Number(!isRareLevel(levels[code]));
  }
  return { variable: name, low, high, hasMissing, hasLevel };
}

export function measureExtents(layout: Layout, records: Records): Extent[] {
  const { group, weights } = records;
  const members = rowsByGroup(
    group,
    layout.groups.length,
    weights && rowsWithValue(weights, everyRow(group.length), 0),
  );
  return layout.variables.map((schema) => measureExtent(schema, members, records));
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
