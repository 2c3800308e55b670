// A joint map averages, and an average need not be a value that the column can take.
import { type Column, type ColumnSchema, deriveSeed, FairError, keyedUniform } from "@fair/core";
import { quote } from "@fair/core/internal";
import { takeData, tally } from "@fair/quantile/internal";
import { supportIn, type Validity } from "../../walk/mechanism/mechanism.js";
import { BYSTANDER, schemaOf } from "../../walk/records/layout.js";
import { clustersOf, featuresOf, inFittingOrder, valuesOf } from "../../walk/records/records.js";
import type { Training } from "../../walk/records/training.js";
import { pointOf } from "../../walk/values/bounds.js";
import { findHeaps } from "../../walk/values/measure-support.js";
import { determinedValue, withinBounds } from "../../walk/values/settle.js";
import { toValid } from "../../walk/values/support.js";
import { atAnchor, measureValidity, type Observations } from "../../walk/values/validity.js";
import type { Worlds } from "../../walk/worlds.js";
import { SOURCE, TARGET } from "../fitted.js";

/** The values of a number that stand out, such as zero income; not the ties that rounding leaves. */
export function findSpikes({ levels, values }: Column): number[] {
  return levels ? [] : Array.from(findHeaps(tally(values)));
}

/** Whether a column's twins must be drawn from the target's own values, at least some of the time. */
export function needsDraw({ kind }: Pick<Column, "kind">, spikes: readonly number[]): boolean {
  return kind !== "continuous" || spikes.length > 0;
}

/** Which values a column of a joint map takes. Its parents are the columns before it. */
export interface JointValidity extends Validity {
  /** With an anchor: the share of the source and of the target who sit at it. */
  readonly anchored?: Float64Array;
}

function anchoredShares(data: Observations, flags: Float64Array): Float64Array {
  const [held, totals] = [new Float64Array(2), new Float64Array(2)];
  for (const [row, group] of data.x.strata.entries()) {
    held[group] += flags[row] * (data.weights?.[row] ?? 1);
    totals[group] += data.weights?.[row] ?? 1;
  }
  return held.map((sum, group) => sum / totals[group]);
}

export function measureJointValidities({ layout, records }: Training, names: readonly string[]): JointValidity[] {
  const { group, weights } = records;
  return names.map((variable, place) => {
    const y = valuesOf(records, variable);
    const rows = inFittingOrder(records).filter(
      (row) => group[row] !== BYSTANDER && !Number.isNaN(y[row]) && weights?.[row] !== 0,
    );
    const x = featuresOf(layout, records, names.slice(0, place));
    const data = takeData(
      { x, y, weights, target: schemaOf(layout, variable), clusters: clustersOf(records) },
      rows,
    ) as Observations;
    const validity = measureValidity(data, { groups: 2, target: TARGET });
    const anchored = validity.anchor && anchoredShares(data, atAnchor(data, validity.anchor));
    return { variable, observed: [], ...validity, ...(anchored && { anchored }) };
  });
}

/** All that format 1 knows of a column: its least and greatest values, and those of the two that are tied. */
export interface Ends {
  readonly min: number;
  readonly max: number;
  readonly tied: readonly number[];
}

export function validityOfEnds({ name, kind }: ColumnSchema, { min, max, tied }: Ends): JointValidity {
  const atoms = Float64Array.from(tied);
  const support = { min, max, isWhole: kind === "integer", isClosed: false, atoms, cellLow: atoms, cellHigh: atoms };
  return { variable: name, observed: [], support, spreads: Float64Array.of(max - min) };
}

/** As few people as can be join or leave the anchor, so that the twins have the target's share there. */
function sitsAtAnchor(shares: Float64Array, wasThere: boolean, draw: number): boolean {
  return wasThere ? draw * shares[SOURCE] <= shares[TARGET] : draw * (1 - shares[SOURCE]) > 1 - shares[TARGET];
}

/** The valid values nearest to a map's answers for one column, once the columns before it have moved. */
export function validTwins(
  validity: JointValidity,
  worlds: Worlds,
  answers: Float64Array,
  drawSeed: number,
): Float64Array {
  const { variable, anchor, anchored } = validity;
  const { levels } = schemaOf(worlds.layout, variable);
  const stream = deriveSeed(drawSeed, "anchor", variable);
  return valuesOf(worlds.records, variable).map((value, row) => {
    if (Number.isNaN(value)) return value;
    const pair = worlds.pair(validity, row);
    const due = determinedValue(validity, TARGET, pair);
    if (!Number.isNaN(due)) return due;
    if (levels) return answers[row];
    if (!Number.isFinite(answers[row])) {
      const message = `The twin of a row with the value ${value} in ${quote(variable)} is too large to be a number. Check that row.`;
      throw new FairError("invalid-cell", message, { column: variable });
    }
    const [from, to] = anchor ? (["own", "twin"] as const).map((world) => pointOf(anchor, pair, world)) : [];
    const draw = keyedUniform(stream, worlds.records.keys[row]);
    if (anchored && !Number.isNaN(to) && sitsAtAnchor(anchored, value === from, draw)) return to;
    const settle = (answer: number): number => toValid(supportIn(validity, TARGET), answer, value, 1);
    const twin = settle(answers[row]);
    // Whoever was not drawn to sit at the anchor, and was sent there all the same, keeps their own distance from it.
    const isStranded = anchor && (twin === to || anchor.side * (twin - to) > 0);
    return withinBounds(
      validity,
      isStranded ? settle(from * to > 0 ? (value * to) / from : value + to - from) : twin,
      pair,
    );
  });
}
