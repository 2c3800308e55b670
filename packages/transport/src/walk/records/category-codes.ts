// Postal and occupation codes are digits, but the code halfway between two of them stands for nothing.
import type { Warning } from "@fair/core";
import { countBelow, quote } from "@fair/core/internal";
import { distinctOf, type Tally, tallyCodes } from "@fair/quantile/internal";
import { findGrid } from "../values/grid.js";
import { BYSTANDER, type Layout } from "./layout.js";
import { type Records, rowsWhere, sharedColumn, valuesOf } from "./records.js";

const CODE_NAME = /(^|[^a-z])(zip|zipcode|postcode|postal|plz|fips|naics|isco|code)\d?$/;
/** With fewer codes, or fewer rows for each, their spacing is no pattern. */
const FEWEST = { codes: 10, longCodes: 4, rowsEach: 4 };
const LONG_CODE = 1000;
const MOST_CODES = 10_000;
/** A quantity whose values repeat fills its grid. In their middle half, codes leave at least this many places for each. */
const SPARSENESS = 3;
/** In standard errors: that a column differs between the codes at all. */
const EVIDENCE = 4;
/** Of what differs between any two codes, at least this share differs between neighbours. Along a quantity, hardly any does. */
const JAGGED = 0.4;

/** Values that repeat, lie apart, and are no commoner for being round. */
function areSparse({ values, counts, total }: Tally): boolean {
  const fewest = values[0] >= LONG_CODE ? FEWEST.longCodes : FEWEST.codes;
  if (values.length < fewest || total < FEWEST.rowsEach * values.length || values[0] < 0) return false;
  const step = findGrid(values)?.step ?? 1;
  const [first, last] = [values.length >> 2, (3 * values.length) >> 2];
  const atRound = counts.reduce((sum, count, i) => sum + (values[i] % (5 * step) === 0 ? count : 0), 0);
  return (values[last] - values[first]) / step >= SPARSENESS * (last - first) && atRound < total / 2;
}

/** How much of a column's difference between the codes shows between neighbours, or NaN if there is none to be seen. */
function jaggedness({ values }: Tally, codes: Float64Array, other: Float64Array, rows: Int32Array): number {
  const present = rows.filter((row) => !Number.isNaN(codes[row] + other[row]));
  const rising = Float64Array.from(present, (row) => other[row]).sort();
  const [sizes, sums] = [values.map(() => 0), values.map(() => 0)];
  let [total, squares] = [0, 0];
  for (const row of present) {
    const [code, rank] = [countBelow(values, codes[row]), countBelow(rising, other[row]) / present.length];
    sizes[code]++;
    sums[code] += rank;
    total += rank;
    squares += rank * rank;
  }
  const cells = Array.from(sizes, (size, code) => ({ size, mean: sums[code] / size })).filter(({ size }) => size > 0);
  const explained = cells.reduce((sum, { size, mean }) => sum + size * mean * mean, 0);
  const [noise, freedom] = [(squares - explained) / (present.length - cells.length), cells.length - 1];
  const between = explained - (total * total) / present.length - freedom * noise;
  if (!(between > EVIDENCE * noise * Math.sqrt(2 * freedom) + 1e-9)) return Number.NaN;
  let [apart, mass] = [0, 0];
  for (const [k, { size, mean }] of cells.slice(1).entries()) {
    const weight = 1 / (1 / size + 1 / cells[k].size);
    apart += weight * (mean - cells[k].mean) ** 2 - noise;
    mass += 2 * weight;
  }
  return apart / mass / (between / present.length);
}

/** Of the `candidates`, those that hold codes, and warnings of them and of those that may. */
export function findCategoryCodes(
  { variables }: Layout,
  records: Records,
  candidates: readonly string[],
): { names: string[]; warnings: Warning[] } {
  const [names, warnings]: [string[], Warning[]] = [[], []];
  const rows = rowsWhere(records.group.length, (row) => records.group[row] !== BYSTANDER);
  for (const schema of variables) {
    const { name, kind, notation } = schema;
    if (kind !== "integer" || notation || !candidates.includes(name)) continue;
    const codes = valuesOf(records, name);
    const seen = tallyCodes(distinctOf(sharedColumn(schema, records), rows));
    const isNamed = CODE_NAME.test(name.replace(/(?<=[a-z])(?=[A-Z])/g, " ").toLowerCase());
    if (!isNamed && !areSparse(seen)) continue;
    const ordered = variables.filter((other) => other.name !== name && other.kind !== "nominal");
    const others = isNamed
      ? []
      : [Float64Array.from(records.group), ...ordered.map((one) => valuesOf(records, one.name))];
    const shares = others.map((other) => jaggedness(seen, codes, other, rows)).filter((share) => !Number.isNaN(share));
    if (shares.some((share) => share < JAGGED)) continue;
    const areCodes = (isNamed || shares.length > 0) && seen.values.length <= MOST_CODES;
    if (areCodes) names.push(name);
    const message = `The numbers in ${quote(name)} look like codes, ${areCodes ? "and are taken as categories" : "but nothing shows that they are, so they are taken as quantities"}. Declare its kind (--kind) as "nominal" or as "integer" to settle that.`;
    warnings.push({ code: "code-like-column", message, column: name });
  }
  return { names, warnings };
}
