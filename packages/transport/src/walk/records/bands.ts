// A protected number, such as age, whose bands are the groups. A twin gets the number of the same rank in the target's band.
// Learners read that rank: with the band it says as much as the number, and unlike the number it overlaps between bands.
import { deriveSeed, keyedUniform, type Table } from "@fair/core";
import {
  bandLabels,
  bandOf,
  bandsRule,
  countAtMost,
  countBelow,
  FEWEST_PEOPLE,
  is,
  isListOf,
  numberInRange,
  numberLike,
  type ReadColumn,
  readBanded,
  readColumn,
} from "@fair/core/internal";
import { type Tally, tally } from "@fair/quantile/internal";
import { findGrid, snap } from "../values/grid.js";
import { type Band, type Layout, rankName } from "./layout.js";
import { type Records, valuesOf } from "./records.js";

/** Places a twin within half a percent of its rank. */
const QUANTILES = 200;

/** The protected columns as level codes. A banded one has its `numbers`, and no `levels`, since a cell that does not fit is no number. */
export function readProtected(
  table: Table,
  { protectedColumns, bands = [] }: Pick<Layout, "protectedColumns" | "bands">,
): (ReadColumn & { readonly numbers?: Float64Array })[] {
  return protectedColumns.map((schema) => {
    const band = bands.find(({ name }) => name === schema.name);
    if (!band) return readColumn(table, schema);
    const column = readBanded(table, band.name, band.cuts, band.ranges !== undefined);
    return { ...column, numbers: column.values, values: column.values.map((value) => bandOf(band.cuts, value)) };
  });
}

/** For each of a band's values, one that tells of nobody: the nearest that many have, or else the mean of a few neighbours. */
function publicValues({ values, counts, total }: Tally, { cuts, ranges }: Band): Float64Array {
  const common = values.filter((_, i) => counts[i] >= FEWEST_PEOPLE);
  const covered = counts.reduce((sum, count) => sum + (count >= FEWEST_PEOPLE ? count : 0), 0);
  if (ranges ? covered > 0 : 2 * covered >= total) {
    return values.map((value) => {
      const next = countBelow(common, value);
      return value - common[next - 1] < (common[next] ?? Infinity) - value ? common[next - 1] : common[next];
    });
  }
  if (ranges) return values;
  const band = bandOf(cuts, values[0]);
  if (total < FEWEST_PEOPLE) return values.map(() => cuts[band - 1] ?? cuts[0] - 1);
  const [grid, means] = [findGrid(values), values.slice()];
  for (let i = 0, first = 0, held = 0, sum = 0, left = total; i < values.length; i++) {
    [held, sum, left] = [held + counts[i], sum + counts[i] * values[i], left - counts[i]];
    if (left > 0 && Math.min(held, left) < FEWEST_PEOPLE) continue;
    const mean = grid ? snap(grid, sum / held) : sum / held;
    means.fill(Math.min(Math.max(mean, values[first]), values[i]), first, i + 1);
    [first, held, sum] = [i + 1, 0, 0];
  }
  return means;
}

/** Values that could occur, so that a twin's age is whole where ages are. `rows` are in rising order of value. */
function quantilesOf(rows: readonly number[], values: Float64Array, band: Band, weights?: Float64Array): number[] {
  if (rows.length === 0) return [];
  const seen = tally(Float64Array.from(rows, (row) => values[row]));
  const shown = publicValues(seen, band);
  const total = rows.reduce((sum, row) => sum + (weights?.[row] ?? 1), 0);
  const quantiles: number[] = [];
  let passed = 0;
  for (const row of rows) {
    passed += weights?.[row] ?? 1;
    while (quantiles.length + 0.5 < (passed / total) * QUANTILES)
      quantiles.push(shown[countBelow(seen.values, values[row])]);
  }
  return quantiles;
}

/** The bands with their quantiles, and with only those ranges that twins can get. */
export function measureBands(bands: readonly Band[], records: Records): Band[] {
  return bands.map((band) => {
    const [{ name, cuts, ranges }, values] = [band, valuesOf(records, band.name)];
    const members = bandLabels(cuts).map((): number[] => []);
    for (const row of [...values.keys()].sort((a, b) => values[a] - values[b])) {
      members[bandOf(cuts, values[row])].push(row);
    }
    const quantiles = members.map((rows) => quantilesOf(rows, values, band, records.weights));
    const used = ranges?.filter((label) => quantiles.flat().includes(numberInRange(label, cuts)));
    return { name, cuts, quantiles, ...(used && { ranges: used }) };
  });
}

/** Where each number lies within its band, from 0 to 1. */
export function ranksInBands({ cuts, quantiles }: Band, values: Float64Array): Float64Array {
  return values.map((value) => {
    const knots = quantiles[bandOf(cuts, value)] ?? [];
    return (countBelow(knots, value) + countAtMost(knots, value)) / (2 * QUANTILES);
  });
}

/** Each banded column, and its rank, as twins have it. A draw spreads ties, or the ages that twins never have would give them away. */
export function bandTwins(layout: Layout, records: Records, drawSeed: number): [string, Float64Array][] {
  return (layout.bands ?? []).flatMap((band): [string, Float64Array][] => {
    const { name, cuts, quantiles } = band;
    const target = layout.groups[layout.target][layout.protectedColumns.findIndex((schema) => schema.name === name)];
    const stream = deriveSeed(drawSeed, "band", name);
    const twins = valuesOf(records, name).map((value, row) => {
      const own = bandOf(cuts, value);
      if (own === target) return value;
      const [below, atMost] = [countBelow(quantiles[own], value), countAtMost(quantiles[own], value)];
      const place = below + Math.floor(keyedUniform(stream, records.keys[row]) * (atMost - below));
      return quantiles[target][Math.min(place, QUANTILES - 1)];
    });
    return [
      [name, twins],
      [rankName(name), ranksInBands(band, twins)],
    ];
  });
}

/** A twin's number or range, stored as their own `cell` was. */
export function bandCell({ cuts, ranges }: Band, cell: unknown, value: number): unknown {
  return ranges?.find((label) => numberInRange(label, cuts) === value) ?? numberLike(cell, value);
}

/** For a loaded layout, whose protected columns and groups have been checked. */
export function hasSoundBands({ bands, protectedColumns, groups }: Layout): boolean {
  const isSound = ({ name, cuts, quantiles, ranges = [] }: Band): boolean => {
    const place = protectedColumns.findIndex((schema) => schema.name === name);
    if (place < 0 || !bandsRule.accepts({ cuts }) || `${bandLabels(cuts)}` !== `${protectedColumns[place].levels}`) {
      return false;
    }
    const isFilled = (band: number): boolean =>
      isListOf(quantiles[band], is.number.accepts, QUANTILES) &&
      quantiles[band].every((value, i, all) => bandOf(cuts, value) === band && value >= (all[i - 1] ?? value));
    return (
      isListOf(ranges, is.text.accepts) &&
      isListOf(quantiles, Array.isArray, cuts.length + 1) &&
      groups.every((codes) => isFilled(codes[place]))
    );
  };
  return Array.isArray(bands) && bands.every((band) => is.object.accepts(band) && isSound(band));
}
