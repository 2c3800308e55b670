// A map that moves all columns at once, as plain data.
import { type Column, FairError } from "@fair/core";
import { quote } from "@fair/core/internal";
import { toValid } from "../../walk/mechanism/support.js";
import { type Extent, flagOutside } from "../../walk/records/extent.js";
import type { Layout } from "../../walk/records/layout.js";
import { assembleMoves, type Moves } from "../../walk/records/moves.js";
import { featuresOf, movingRows, type Records, takeRecords } from "../../walk/records/records.js";
import { TARGET } from "../fitted.js";
import { type GaussianPart, moveByGaussian } from "./gaussian-part.js";
import { moveByPairs, type PairedPart } from "./paired-part.js";
import { type Ends, supportOf } from "./valid-values.js";

export type JointPart = { readonly gaussian: GaussianPart } | { readonly paired: PairedPart };

/** Every list has one entry for each of the layout's variables, all of which move. */
export type JointMap = JointPart & {
  readonly layout: Layout;
  readonly extents: readonly Extent[];
  readonly ends: readonly Ends[];
  readonly drawSeed: number;
};

function validTwins(column: Column, ends: Ends, answers: Float64Array): Float64Array {
  const { name, levels, values: observed } = column;
  const support = supportOf(column, ends);
  return observed.map((value, row) => {
    if (Number.isNaN(value)) return value;
    if (levels) return answers[row];
    if (Number.isFinite(answers[row])) return toValid(support, answers[row], value, 1);
    const message = `The twin of a row with the value ${value} in ${quote(name)} is too large to be a number. Check that row.`;
    throw new FairError("invalid-cell", message, { column: name });
  });
}

export function runJointMap(joint: JointMap, records: Records, drawSeed: number = joint.drawSeed): Moves {
  const { layout, extents, ends } = joint;
  const rows = movingRows(layout, records.group);
  const moving = takeRecords(records, rows);
  const { columns } = featuresOf(layout, moving, layout.inputs);
  const answers =
    "gaussian" in joint
      ? moveByGaussian(joint.gaussian, columns, moving.keys, drawSeed)
      : moveByPairs(joint.paired, columns, moving.keys, drawSeed);
  const values = new Map<string, Float64Array>();
  const outside = new Map<string, Uint8Array>();
  const inTarget = moving.group.map(() => TARGET);
  for (const [k, { name, kind, values: observed }] of columns.entries()) {
    const twins = validTwins(columns[k], ends[k], answers[k]);
    const flags = new Uint8Array(rows.length);
    flagOutside(extents[k], observed, moving.group, flags);
    flagOutside(extents[k], twins, inTarget, flags);
    if (kind === "nominal") flagOutside(extents[k], observed, inTarget, flags);
    values.set(name, twins);
    outside.set(name, flags);
  }
  return assembleMoves(records, [{ rows, moves: { values, ranks: new Map(), outside } }]);
}
