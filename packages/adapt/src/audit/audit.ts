import { type Data, FairError, type Table, toTable, type Warning } from "@fair/core";
import { checkpoint, cutsOf, inShapeOf, withPlainNumbers } from "@fair/core/internal";
import type { Cells } from "@fair/metrics";
import {
  chooseScale,
  compareGroups,
  DrawTally,
  measureChanges,
  type Outputs,
  placeboFloor,
  readLimits,
  readOutputs,
  readStudy,
  type Study,
  scoreCurves,
} from "@fair/metrics/internal";
import { bandsOf, groupsIn, refuseCountedRows, targetOf, trainingRows } from "../model-groups.js";
import { type AnyModel, openModel } from "../stream/any-model.js";
import { BlindSpots } from "./blind-spots.js";
import { decideGate } from "./gate.js";
import { type AuditOptions, checkAuditOptions } from "./options.js";
import { listPeople } from "./people.js";
import { addPlacebos } from "./placebo.js";
import { addReasons } from "./reasons.js";
import type { Audit, AuditSummary } from "./results.js";
import { Scoring, type World } from "./scoring.js";
import { describeTwins, type Served, serveTwins } from "./served.js";
import { groupSizes, inTermsOf, readColumns, valuedColumns } from "./study.js";

/** One placebo can be off by half. Five give a steady mean, and a range, for the price of five fits. */
const DEFAULT_PLACEBOS = 5;

type Findings = Pick<AuditSummary, "twins" | "placebo" | "draws" | "reasons" | "warnings"> & Pick<Audit, "people">;

/** The model's own groups and baseline serve unless others are named. */
function withModelDefaults(options: AuditOptions, model: AnyModel, table: Table): AuditOptions {
  const { summary } = model;
  const { protectedAttribute = summary.protectedAttribute } = options;
  const missing = options.missing ?? (summary.missing === "drop" ? "drop" : undefined);
  const columns = [protectedAttribute, options.within ?? []].flat();
  const own = Object.entries(bandsOf(model) ?? {}).filter(([name]) => columns.includes(name));
  const bands = { ...Object.fromEntries(own), ...options.bands };
  const areOwnGroups =
    `${protectedAttribute}` === `${summary.protectedAttribute}` &&
    summary.protectedAttribute.every((name) => `${cutsOf(bands, name)}` === `${cutsOf(bandsOf(model), name)}`);
  const target = targetOf(model);
  const baseline = options.baseline ?? (areOwnGroups && groupsIn(model, table).includes(target) ? target : undefined);
  return { ...options, id: options.id ?? summary.id, protectedAttribute, baseline, missing, bands };
}

/** What more scoring can tell of the twins: their reasons, their draws and their noise. */
async function probe(
  served: Served,
  scoring: Scoring,
  twins: World,
  study: Study,
  options: AuditOptions,
): Promise<Findings> {
  const { draws = 1, placebos = DEFAULT_PLACEBOS } = options;
  const reasons = options.reasons ? await addReasons(served, scoring, twins, study) : undefined;
  const tally = draws > 1 ? new DrawTally(study) : undefined;
  tally?.add(study.twins as Outputs);
  for (let draw = 1; draw < draws; draw++) {
    await scoring.add(await served.redraw(draw), twins, ({ outputs }) =>
      tally?.add(readOutputs(study.scale, "twinScores", outputs)),
    );
  }
  const { results, warnings } = await addPlacebos(placebos, { served, scoring, twins, study }, options);
  await scoring.flush();
  const { people } = scoring;
  return {
    twins: describeTwins(served),
    ...(results.length > 0 && { placebo: placeboFloor(results) }),
    ...(tally && { draws: tally.measure(options) }),
    ...(reasons && { reasons: reasons.groups }),
    people: listPeople(study, served, { people, twins, flipChances: tally?.flipChances(), shares: reasons?.shares }),
    warnings: [...served.warnings, ...warnings],
  };
}

/** Scores the people and any twins. A scorer that makes dummies of what it is sent needs every group in each batch. */
async function scoreAll(
  data: Data,
  table: Table,
  served: Served | undefined,
  options: AuditOptions,
): Promise<[Scoring, World?, BlindSpots?]> {
  const groups = served?.groups ?? [];
  const oneOfEach = [...new Map(groups.map((label, row) => [label, row])).values()];
  const scoring = new Scoring(table, oneOfEach, (batch) => options.scorer?.(inShapeOf(data, batch)), options);
  await scoring.addPeople();
  const twins = served && (await scoring.add(served.twins, scoring.people));
  const blindSpots = served && new BlindSpots(served, scoring, options.seed);
  await blindSpots?.send();
  await scoring.flush();
  return [scoring, twins, blindSpots];
}

/** The groups with no row that the model knows, as when a transport passes over a third group. */
function unmovedGroups(served: Served, { groups }: Study): string[] {
  const known = trainingRows(served.model);
  return groups.filter(({ rows }) => !rows.some((row) => known.has(served.groups[row]))).map(({ label }) => label);
}

/**
 * Audits any model: compares the groups' scores, compares people with their twins, and judges each limit. The scores are
 * a column of the data, or come from `scorer`, which with a `model` scores the twins too.
 */
export function audit<Input extends Data>(data: Input, options: AuditOptions<Input>): Promise<Audit>;
export async function audit(data: Data, given: AuditOptions): Promise<Audit> {
  checkAuditOptions(given);
  const written = toTable(data);
  if (written.rowCount === 0) throw new FairError("no-rows", "There are no rows to audit.");
  const model = given.model && openModel(given.model, given.learners);
  if (model) refuseCountedRows(model, written, 'Or rename it and give it as "weights", for one twin a row.');
  const options = model ? withModelDefaults(given, model, written) : given;
  const whole = withPlainNumbers(written, valuedColumns(written, options, model?.summary.id));
  const limits = readLimits(options, {
    baseline: options.baseline === undefined && '"baseline"',
    twins: !model && options.twinScores === undefined && '"twinScores", or "scorer" and "model"',
    draws: (options.draws ?? 1) < 2 && '"draws" of at least 2',
  });
  const served = model && (await serveTwins(model, whole, options));
  const table = served?.people ?? whole;
  const columns = readColumns(table, options);
  const [scoring, twins, blindSpots] = options.scorer ? await scoreAll(data, table, served, options) : [];
  const scores = (scoring?.people.outputs ?? columns.scores) as Cells;
  const twinScores = twins?.outputs ?? columns.twinScores;
  const inputs = { ...options, outcome: undefined, weights: undefined, within: undefined, ...columns, scores };
  // A twin's score that is missing, or is no probability, has no bearing on how the groups compare.
  const [people, pairs] = inTermsOf(table, options, () => {
    const scale = chooseScale(options, scores, twinScores);
    return [
      readStudy({ ...inputs, twinScores: undefined }, scale),
      twinScores && readStudy({ ...inputs, twinScores }, scale),
    ];
  });
  const groupMetrics = compareGroups(people, inputs);
  await checkpoint(options.signal);
  const counterfactualMetrics = pairs && measureChanges(pairs, pairs.twins as Outputs, options);
  const found: Findings =
    served && scoring && twins && pairs ? await probe(served, scoring, twins, pairs, options) : { warnings: [] };
  const { people: list, ...findings } = found;
  const measured = { groupMetrics, ...(counterfactualMetrics && { counterfactualMetrics }), ...findings };
  const blind = await blindSpots?.find(people);
  const all = [
    scoring?.warnings(),
    blind,
    groupMetrics.warnings,
    counterfactualMetrics?.warnings,
    findings.warnings,
  ].flatMap((some) => some ?? []);
  const { verdicts, warnings } = decideGate(limits, measured, {
    ...{ study: people, pairs, options, warnings: all },
    given: groupSizes(whole, people, options),
    unmoved: served ? unmovedGroups(served, people) : [],
  });
  const summary = {
    protectedAttribute: [options.protectedAttribute ?? []].flat(),
    ...measured,
    limits: verdicts,
    passed: verdicts.every(({ passed }) => passed),
    warnings: [...new Map([...all, ...warnings].map((one): [string, Warning] => [one.message, one])).values()],
  };
  return { summary, curves: scoreCurves(pairs ?? people), ...(list && { people: list }) };
}
