import { FairError, type Table, type Warning } from "@fair/core";
import { DEFAULT_SEED, plural, quote } from "@fair/core/internal";
import { couple } from "../../discrete/coupling.js";
import type { Sample } from "../../discrete/distinct-points.js";
import { networkSimplex } from "../../discrete/network-simplex.js";
import { sinkhorn } from "../../discrete/sinkhorn.js";
import { heldRowsWarnings } from "../../walk/learners.js";
import { measureExtents } from "../../walk/records/extent.js";
import { groupLabels } from "../../walk/records/layout.js";
import type { Moves } from "../../walk/records/moves.js";
import { featuresOf, inFittingOrder, takeRecords, valuesOf } from "../../walk/records/records.js";
import { readTraining, type Training } from "../../walk/records/training.js";
import { diagnose } from "../../walk/seam/diagnostics.js";
import { twinsOf } from "../../walk/seam/people.js";
import { type Fitted, SOURCE, type SolverSummary, TARGET } from "../fitted.js";
import { chooseColumns } from "../moved-columns.js";
import type { TransportOptions } from "../options.js";
import { fitGaussianPart } from "./gaussian-part.js";
import { type JointMap, type JointPart, outlineOf, runJointMap } from "./joint-map.js";
import { pairedPart } from "./paired-part.js";
import { createJointModel } from "./saved-joint.js";
import { chooseCost, varianceOf } from "./table-cost.js";
import { findSpikes, measureJointValidities, needsDraw } from "./valid-values.js";

/** Twins with less than this share of the target's spread are too much alike to stand for it. */
const LEAST_SPREAD = 0.8;

/** The rows of one group that a map is fitted to: those with a weight and every value. */
interface GroupSample extends Sample {
  readonly rows: Int32Array;
  readonly incomplete: number;
}

function sampleOf({ layout, records }: Training, group: number): GroupSample {
  const columns = [...records.values.values()];
  const members = inFittingOrder(records).filter((row) => records.group[row] === group && records.weights?.[row] !== 0);
  const rows = members.filter((row) => columns.every((values) => !Number.isNaN(values[row])));
  if (rows.length < 2) {
    const message = `The group ${quote(groupLabels(layout)[group])} has ${plural(rows.length, "row")} with no missing value, too few for this method. Fill values in, or use the sequential method.`;
    throw new FairError("group-too-small", message);
  }
  const taken = takeRecords(records, rows);
  const weights = taken.weights ?? new Float64Array(rows.length).fill(1);
  return {
    columns: featuresOf(layout, taken, layout.inputs).columns,
    weights,
    rows,
    incomplete: members.length - rows.length,
  };
}

type FittedPart = JointPart & { readonly solver: SolverSummary; readonly warnings?: readonly Warning[] };

async function fitPaired(source: Sample, target: Sample, options: TransportOptions): Promise<FittedPart> {
  const { cost, metric, warnings } = chooseCost(source, target, options);
  const solver = options.method === "exact" ? networkSimplex(options) : sinkhorn(options);
  const coupling = await couple({ source, target }, cost, solver, options.signal);
  const { converged, iterations, regularization } = coupling.solution;
  return {
    paired: pairedPart(coupling, metric, target.columns.map(findSpikes), options.seed ?? DEFAULT_SEED),
    solver: { cost: coupling.cost, converged, iterations, regularization },
    warnings: [...warnings, ...coupling.solution.warnings],
  };
}

function shrinkageWarnings(source: GroupSample, target: Sample, moves: Moves, remedy: string): Warning[] {
  return target.columns.flatMap(({ name, kind, values }) => {
    const twins = Float64Array.from(source.rows, (row) => valuesOf(moves, name)[row]);
    const spread = Math.sqrt(varianceOf(twins, source.weights) / varianceOf(values, target.weights));
    if (kind !== "continuous" || !(spread < LEAST_SPREAD)) return [];
    const message = `The twins have only ${Math.round(100 * spread)}% of the target's spread in ${quote(name)}, since each is a mean over many partners. ${remedy}`;
    return [{ code: "shrunken-twins", message, column: name }];
  });
}

function incompleteWarnings(count: number): Warning[] {
  const message = `The map was fitted without ${plural(count, "row")} with missing values. Those of the source group move by the values they have.`;
  return count > 0 ? [{ code: "incomplete-rows", message }] : [];
}

export async function fitJoint(table: Table, options: TransportOptions): Promise<Fitted> {
  const { method, seed = DEFAULT_SEED, drawSeed = seed } = options;
  const { names, warnings: columnWarnings } = chooseColumns(table, options);
  const protectedColumns = [options.protectedAttribute].flat();
  const roles = { ...options, protectedColumns, variables: names, inputs: names, outcome: undefined };
  const training = readTraining(table, undefined, roles);
  const { layout, records } = training;
  const [source, target] = [sampleOf(training, SOURCE), sampleOf(training, TARGET)];
  const fitted: FittedPart =
    method === "gaussian" ? fitGaussianPart(source, target) : await fitPaired(source, target, options);
  const { solver, warnings = [], ...part } = fitted;
  const validities = measureJointValidities(training, names);
  const joint: JointMap = { ...part, layout, extents: measureExtents(layout, records), validities, drawSeed };
  const moves = runJointMap(joint, records);
  const remedy = `${method === "sinkhorn" ? 'Lower "regularization", or use' : "Use"} the sequential method.`;
  const moved = twinsOf(outlineOf(joint), { reading: training.train, moves }, false);
  return {
    ...diagnose(layout, [moved], {
      drawn: target.columns.filter((column) => needsDraw(column, findSpikes(column))).map(({ name }) => name),
      warnings: [
        ...training.warnings,
        ...columnWarnings,
        ...heldRowsWarnings(method === "gaussian" ? [] : [method as string], options),
        ...incompleteWarnings(source.incomplete + target.incomplete),
        ...warnings,
        ...(method === "gaussian" ? [] : shrinkageWarnings(source, target, moves, remedy)),
      ],
    }),
    layout,
    training: moved,
    steps: names.map((name) => ({ name })),
    solver,
    model: (_, summary) => createJointModel(joint, summary),
  };
}
