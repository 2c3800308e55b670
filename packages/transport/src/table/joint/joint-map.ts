// A map that moves all columns at once, as plain data.
import type { Outline } from "../../walk/finish.js";
import { type Extent, flagOutside } from "../../walk/records/extent.js";
import type { Layout } from "../../walk/records/layout.js";
import { assembleMoves, type Moves } from "../../walk/records/moves.js";
import { featuresOf, movingRows, type Records, takeRecords } from "../../walk/records/records.js";
import { Worlds } from "../../walk/worlds.js";
import { TARGET } from "../fitted.js";
import { type GaussianPart, moveByGaussian } from "./gaussian-part.js";
import { moveByPairs, type PairedPart } from "./paired-part.js";
import { type Ends, type JointValidity, validityOfEnds, validTwins } from "./valid-values.js";

export type JointPart = { readonly gaussian: GaussianPart } | { readonly paired: PairedPart };

/** Every one of the layout's variables moves. Format 1 has `ends`, in the layout's order, in place of `validities`. */
export type JointMap = JointPart & {
  readonly layout: Layout;
  readonly extents: readonly Extent[];
  readonly validities?: readonly JointValidity[];
  readonly ends?: readonly Ends[];
  readonly drawSeed: number;
};

export function outlineOf({
  layout,
  validities,
  ends = [],
  drawSeed,
}: JointMap): Outline & { mechanisms: readonly JointValidity[] } {
  return { layout, drawSeed, mechanisms: validities ?? ends.map((own, k) => validityOfEnds(layout.variables[k], own)) };
}

export function runJointMap(joint: JointMap, records: Records, drawSeed: number = joint.drawSeed): Moves {
  const { layout, extents } = joint;
  const rows = movingRows(layout, records.group);
  const moving = takeRecords(records, rows);
  const { columns } = featuresOf(layout, moving, layout.inputs);
  const answers =
    "gaussian" in joint
      ? moveByGaussian(joint.gaussian, columns, moving.keys, drawSeed)
      : moveByPairs(joint.paired, columns, moving.keys, drawSeed);
  const worlds = new Worlds(layout, moving);
  const outside = new Map<string, Uint8Array>();
  const inTarget = moving.group.map(() => TARGET);
  for (const validity of outlineOf(joint).mechanisms) {
    const k = layout.inputs.indexOf(validity.variable);
    const { name, kind, values: observed } = columns[k];
    const twins = validTwins(validity, worlds, answers[k], drawSeed);
    const flags = new Uint8Array(rows.length);
    flagOutside(extents[k], observed, moving.group, flags);
    flagOutside(extents[k], twins, inTarget, flags);
    if (kind === "nominal") flagOutside(extents[k], observed, inTarget, flags);
    worlds.move(name, twins);
    outside.set(name, flags);
  }
  return assembleMoves(records, [{ rows, moves: { values: worlds.moved, ranks: new Map(), outside } }]);
}
