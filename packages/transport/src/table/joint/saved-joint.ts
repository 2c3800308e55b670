// A model file is untrusted: whatever passes these checks gives finite, valid twins.
import type { ColumnSchema } from "@fair/core";
import { corruptModel, is, isListOf } from "@fair/core/internal";
import { firstDependent } from "../../closed-form/gaussian-maps.js";
import type { Metric } from "../../discrete/costs.js";
import { checkSavedExtents, checkSavedLayout } from "../../walk/saved/checks.js";
import { writeCheckedModel } from "../../walk/saved/model-file.js";
import { hasLength, isValidity } from "../../walk/saved/validity-checks.js";
import { createTwinModel, type TwinModel } from "../../walk/twin-model.js";
import { TARGET } from "../fitted.js";
import type { GaussianPart, Staircase } from "./gaussian-part.js";
import { type JointMap, outlineOf, runJointMap } from "./joint-map.js";
import type { PairedColumn, PairedPart, Partners } from "./paired-part.js";
import { type Ends, type JointValidity, needsDraw } from "./valid-values.js";

type Schemas = readonly ColumnSchema[];

const isVector = (values: unknown, length: number): boolean =>
  Array.isArray(values) && isListOf(values, Number.isFinite, length);

function isColumn(values: unknown, length: number, { levels }: Pick<ColumnSchema, "levels"> = {}): boolean {
  const accepts = levels ? is.whole(0, levels.length - 1).accepts : Number.isFinite;
  return length > 0 && ArrayBuffer.isView(values) && isListOf(values as Float64Array, accepts, length);
}

function isStaircase(staircase: Staircase | undefined, schema?: ColumnSchema): boolean {
  const length = staircase?.values?.length ?? 0;
  return isColumn(staircase?.values, length, schema) && isColumn(staircase?.cumulative, length);
}

function isMargin(margin: GaussianPart["margins"][number], schema: ColumnSchema): boolean {
  return margin ? isStaircase(margin[0]) && isStaircase(margin[1], schema) : schema.kind === "continuous";
}

function isEnds(ends: Ends | null): boolean {
  return !!ends && isVector([ends.min, ends.max], 2) && isVector(ends.tied, ends.tied?.length);
}

function areValidities(validities: readonly JointValidity[], schemas: Schemas): boolean {
  if (!isListOf(validities, is.object.accepts, schemas.length)) return false;
  const names = validities.map(({ variable }) => variable);
  return schemas.every((schema) => {
    const place = names.indexOf(schema.name);
    const validity = validities[place];
    if (!validity || !isValidity(validity, schema, names.slice(0, place), 2)) return false;
    return validity.anchor ? hasLength(validity.anchored, 2) : validity.anchored === undefined;
  });
}

function isGaussianPart(part: GaussianPart | null, schemas: Schemas): boolean {
  const { length } = schemas;
  const isSquare = (rows: ArrayLike<unknown>): boolean => isListOf(rows, (row) => isVector(row, length), length);
  return (
    !!part &&
    [part.matrix, part.sourceCovariance].every(isSquare) &&
    [part.sourceMean, part.targetMean].every((mean) => isVector(mean, length)) &&
    isListOf(part.margins, (_, k) => isMargin(part.margins[k], schemas[k]), length) &&
    firstDependent({ mean: part.sourceMean, covariance: part.sourceCovariance }) < 0
  );
}

function isMetric(metric: Metric, { length }: Schemas): boolean {
  if (!is.object.accepts(metric)) return false;
  if (!("gower" in metric)) return isListOf(metric.scales, is.positive.accepts, length);
  return isListOf(
    metric.gower,
    (part: (typeof metric.gower)[number]) =>
      typeof part?.nominal === "boolean" &&
      Number.isFinite(part.range) &&
      part.range >= 0 &&
      is.positive.accepts(part.weight),
    length,
  );
}

function isPartners({ starts, targets, cumulative }: Partners, sources: number, targetCount: number): boolean {
  const isStart = (start: number, i: number): boolean =>
    Number.isInteger(start) && (i === 0 ? start === 0 : start > starts[i - 1]);
  return (
    isListOf(starts, isStart, sources + 1) &&
    isListOf(targets, is.whole(0, targetCount - 1).accepts, starts[sources]) &&
    isColumn(cumulative, starts[sources])
  );
}

function isPairedPart(part: PairedPart | null, schemas: Schemas): boolean {
  if (!part || !isListOf(part.columns, is.object.accepts, schemas.length)) return false;
  const sources = part.columns[0].source?.length;
  const targets = part.columns.find(({ target }) => target)?.target?.length ?? 0;
  const isPaired = ({ source, means, target, spikes }: PairedColumn, k: number): boolean =>
    isColumn(source, sources, schemas[k]) &&
    isVector(spikes, spikes?.length) &&
    (schemas[k].kind === "continuous" ? isColumn(means, sources) : means === undefined) &&
    (needsDraw(schemas[k], spikes) ? isColumn(target, targets, schemas[k]) : target === undefined);
  return (
    isMetric(part.metric, schemas) &&
    part.columns.every(isPaired) &&
    (part.partners ? isPartners(part.partners, sources, targets) : targets === 0)
  );
}

export function checkSavedJoint(content: unknown): JointMap {
  const joint = (content ?? {}) as JointMap;
  const layout = checkSavedLayout(joint.layout);
  const { variables } = layout;
  checkSavedExtents(joint.extents, layout);
  const isValid =
    variables.length > 0 &&
    layout.target === TARGET &&
    isListOf(layout.inputs, (name, k) => name === variables[k].name, variables.length) &&
    is.seed.accepts(joint.drawSeed) &&
    (joint.validities === undefined
      ? isListOf(joint.ends, isEnds, variables.length)
      : areValidities(joint.validities, variables)) &&
    layout.groups.length === 2 &&
    [layout.shares, layout.constraints].every((part) => part === undefined) &&
    ("gaussian" in joint ? isGaussianPart(joint.gaussian, variables) : isPairedPart(joint.paired, variables));
  if (!isValid) throw corruptModel("its map is malformed");
  return joint;
}

export function createJointModel<Summary>(
  joint: JointMap,
  summary: Summary,
): TwinModel & { readonly summary: Summary } {
  const model = createTwinModel({
    ...outlineOf(joint),
    extents: joint.extents,
    move: ({ records, drawSeed }) => runJointMap(joint, records, drawSeed),
    save: () =>
      writeCheckedModel({ kind: "transport", summary, joint }, joint.layout, (written) =>
        checkSavedJoint(written.joint),
      ),
  });
  return { ...model, summary };
}
