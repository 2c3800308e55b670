// A protected number, such as age, whose bands are the groups. A twin gets the number of the same rank in the target's band.
import { deriveSeed, keyedUniform, type Table } from "@fair/core";
import {
  bandLabels,
  bandOf,
  bandsRule,
  countAtMost,
  countBelow,
  is,
  isListOf,
  type ReadColumn,
  readColumn,
} from "@fair/core/internal";
import type { Layout } from "./layout.js";
import { movingRows, type Records } from "./records.js";

/** Places a twin within half a percent of its rank. */
const QUANTILES = 200;

type Banded = Pick<Layout, "protectedColumns" | "bands">;
type Rows = { readonly table: Table; readonly records: Records };

const readNumbers = (table: Table, name: string): ReadColumn => readColumn(table, { name, kind: "continuous" });

/** The protected columns as level codes. A banded one has no `levels`, since a cell that does not fit is no number. */
export function readProtected(table: Table, { protectedColumns, bands = [] }: Banded): ReadColumn[] {
  return protectedColumns.map((schema) => {
    const cuts = bands.find(({ name }) => name === schema.name)?.cuts;
    if (!cuts) return readColumn(table, schema);
    const column = readNumbers(table, schema.name);
    return { ...column, values: column.values.map((value) => bandOf(cuts, value)) };
  });
}

/** Values that occur, so that a twin's age is whole where ages are. `rows` are in rising order of value. */
function quantilesOf(rows: readonly number[], values: Float64Array, weightOf: (row: number) => number): number[] {
  const total = rows.reduce((sum, row) => sum + weightOf(row), 0);
  const quantiles: number[] = [];
  let passed = 0;
  for (const row of rows) {
    passed += weightOf(row);
    while (quantiles.length + 0.5 < (passed / total) * QUANTILES) quantiles.push(values[row]);
  }
  return quantiles;
}

export function withBandQuantiles(layout: Layout, { table, records }: Rows): Layout {
  if (!layout.bands) return layout;
  const bands = layout.bands.map(({ name, cuts }) => {
    const { values } = readNumbers(table, name);
    const members = bandLabels(cuts).map((): number[] => []);
    for (const row of [...values.keys()].sort((a, b) => values[a] - values[b])) {
      members[bandOf(cuts, values[row])].push(row);
    }
    return {
      name,
      cuts,
      quantiles: members.map((rows) => quantilesOf(rows, values, (row) => records.weights?.[row] ?? 1)),
    };
  });
  return { ...layout, bands };
}

/** Each banded column as the twins have it. A draw spreads ties, or the ages that twins never have would give them away. */
export function bandTwins(layout: Layout, { table, records }: Rows, drawSeed: number): Map<string, Float64Array> {
  const twins = (layout.bands ?? []).map(({ name, cuts, quantiles }): [string, Float64Array] => {
    const target = layout.groups[layout.target][layout.protectedColumns.findIndex((schema) => schema.name === name)];
    const knots = quantiles.map((list) => Float64Array.from(list));
    const stream = deriveSeed(drawSeed, "band", name);
    const { values } = readNumbers(table, name);
    for (const row of movingRows(layout, records.group)) {
      const own = bandOf(cuts, values[row]);
      if (own === target) continue;
      const [below, atMost] = [countBelow(knots[own], values[row]), countAtMost(knots[own], values[row])];
      const place = below + Math.floor(keyedUniform(stream, records.keys[row]) * (atMost - below));
      values[row] = knots[target][Math.min(place, QUANTILES - 1)];
    }
    return [name, values];
  });
  return new Map(twins);
}

/** For a loaded layout, whose protected columns and groups have been checked. */
export function hasSoundBands({ bands, protectedColumns, groups }: Layout): boolean {
  const isSound = ({ name, cuts, quantiles }: NonNullable<Layout["bands"]>[number]): boolean => {
    const place = protectedColumns.findIndex((schema) => schema.name === name);
    if (place < 0 || !bandsRule.accepts({ cuts }) || `${bandLabels(cuts)}` !== `${protectedColumns[place].levels}`) {
      return false;
    }
    const isFilled = (band: number): boolean =>
      isListOf(quantiles[band], is.number.accepts, QUANTILES) &&
      quantiles[band].every((value, i, all) => bandOf(cuts, value) === band && value >= (all[i - 1] ?? value));
    return isListOf(quantiles, Array.isArray, cuts.length + 1) && groups.every((codes) => isFilled(codes[place]));
  };
  return Array.isArray(bands) && bands.every((band) => is.object.accepts(band) && isSound(band));
}
