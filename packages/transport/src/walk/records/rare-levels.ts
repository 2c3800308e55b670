// Takes the labels that few people have out of a layout, before anything is fitted or said.
import type { ColumnSchema } from "@fair/core";
import { FEWEST_PEOPLE, hideLevels, isRareLevel, levelFinder } from "@fair/core/internal";
import { BYSTANDER, type Layout } from "./layout.js";
import { clustersOf, type Records, valuesOf } from "./records.js";

/** Either of these follows from the other. */
const YES_OR_NO = /^(0,1|false,true|no,yes|n,y)$/i;

const rareCodes = new WeakMap<readonly string[], ReadonlySet<number>>();

/** The codes of the levels that are fingerprints. They are found once, however few rows each call brings. */
export function rareCodesOf(levels: readonly string[]): ReadonlySet<number> {
  const codes = rareCodes.get(levels) ?? new Set([...levels.keys()].filter((code) => isRareLevel(levels[code])));
  rareCodes.set(levels, codes);
  return codes;
}

function rareLevelsOf({ name, levels = [] }: ColumnSchema, records: Records): string[] {
  const people = levels.map(() => new Set<number>());
  const [values, clusters] = [valuesOf(records, name), clustersOf(records)];
  for (let row = 0; row < values.length; row++) {
    const own = records.group[row] === BYSTANDER ? undefined : people[values[row]];
    if (own && own.size < FEWEST_PEOPLE) own.add(clusters[row]);
  }
  return levels.filter((level, code) => people[code].size < FEWEST_PEOPLE && !isRareLevel(level));
}

/** The layout with fingerprints for rare labels, and a way to recode rows. `isPublic` labels are the user's own words. */
export function withoutRareLabels(
  layout: Layout,
  records: Records,
  isPublic: (schema: ColumnSchema, level: string) => boolean,
): { layout: Layout; recode(rows: Records): Records } {
  const newCodes = new Map<string, number[]>();
  const variables = layout.variables.map((schema) => {
    const { name, kind, levels } = schema;
    if (!levels || YES_OR_NO.test(levels.join())) return schema;
    const rare = new Set(rareLevelsOf(schema, records).filter((level) => !isPublic(schema, level)));
    if (rare.size === 0) return schema;
    const hidden = hideLevels(levels, rare, kind !== "nominal");
    newCodes.set(name, levels.map(levelFinder(hidden)));
    return { ...schema, levels: hidden };
  });
  const levelKeys = layout.levelKeys?.map((keys, i) => {
    const codes = newCodes.get(variables[i].name);
    return keys && codes ? (variables[i].levels ?? []).map((_, code) => keys[codes.indexOf(code)]) : keys;
  });
  const recoded = ([name, values]: [string, Float64Array]): [string, Float64Array] => {
    const codes = newCodes.get(name);
    return [name, codes ? values.map((code) => codes[code] ?? code) : values];
  };
  // Rules are compiled once for each object, against its levels.
  const constraints = layout.constraints && { ...layout.constraints };
  return {
    layout: { ...layout, variables, ...(levelKeys && { levelKeys }), ...(constraints && { constraints }) },
    recode: (rows) => ({ ...rows, values: new Map(Array.from(rows.values, recoded)) }),
  };
}
