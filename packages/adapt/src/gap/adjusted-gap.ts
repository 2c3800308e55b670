import { type Data, FairError, toTable, type Warning } from "@fair/core";
import { checkOptions, checkpoint, quote } from "@fair/core/internal";
import { takeValues } from "@fair/quantile/internal";
import { pairWithBaseline } from "../checks/cohort.js";
import { type OrTiers, withGraph } from "../tiers.js";
import { readPair } from "./estimator/pair.js";
import { expectationsOf, fewestForRange } from "./expected.js";
import { type Context, FEWEST_COMPARED, measureGroup } from "./group-gap.js";
import { type GapOptions, gapRules } from "./options.js";
import { plainRegression } from "./plain-regression.js";
import type { AdjustedGap, GroupGap } from "./results.js";
import { Review } from "./review.js";
import { readStudy, type Study } from "./study.js";
import { count, levelText } from "./wording.js";

/** With more of a group left out, its adjusted gap is easily taken for more than it is. */
const MOST_LEFT_OUT = 0.2;

async function regressByStep(study: Study, pause: Context["pause"]): Promise<Context["regressions"]> {
  const { people, rows, controls, baseline, level } = study;
  const [groups, outcome] = [takeValues(people.group, rows), takeValues(study.outcome, rows)];
  const everyone = readPair(people, { rows, isMember: Float64Array.from(groups, (g) => +(g !== baseline)) }, controls);
  const steps = [];
  for (let held = 0; held <= controls.length; held++) {
    await pause();
    const gapOf = plainRegression({ ...everyone, controls: everyone.controls.slice(0, held) }, groups, outcome, level);
    steps.push(study.groups.map((_, group) => gapOf(group)));
  }
  return steps;
}

function coverageWarnings({ group, people, raw, adjusted, withoutCounterpart }: GroupGap): Warning[] {
  if (!raw) {
    const message = `The group ${quote(group)} has fewer than ${FEWEST_COMPARED} people with an outcome, so it has no gap. Merge it with another.`;
    return [{ code: "small-group", message }];
  }
  if (adjusted && withoutCounterpart <= MOST_LEFT_OUT * people) return [];
  const result = adjusted ? "The adjusted gap says nothing about them" : "Too few are left for an adjusted gap";
  const message = `In ${quote(group)}, ${count(withoutCounterpart)} of ${count(people)} people have no counterpart in the baseline. ${result}. Fewer or coarser controls would cover more.`;
  return [{ code: "poor-overlap", message }];
}

/** Refuses what cannot be measured, and warns of what is thin. */
function checkStudy({ people, rows, groups, baseline, positive, level }: Study, options: GapOptions): Warning[] {
  const size = new Set(takeValues(people.clusters, rows).filter((_, i) => people.group[rows[i]] === baseline)).size;
  if (size < FEWEST_COMPARED) {
    const message = `The baseline ${quote(groups[baseline])} has fewer than ${FEWEST_COMPARED} people with a value of ${quote(options.outcome)}, too few to compare anyone with.`;
    throw new FairError("group-too-small", message);
  }
  if (options.people && positive !== undefined) {
    const message = `Expected values and raises need an outcome that is a number, but ${quote(options.outcome)} is yes or no. Leave out --people, or "people".`;
    throw new FairError("invalid-option", message, { column: options.outcome });
  }
  if (!options.people || size >= fewestForRange(level)) return [];
  const message = `The baseline has ${size} people, and a ${levelText(level)} range takes ${fewestForRange(level)}. The ranges are too narrow for that level.`;
  return [{ code: "small-group", message }];
}

/**
 * The gap in an outcome between each group and the baseline: as it is, and among people who are alike in the controls.
 * It says how sure that is, what could hide behind it, and what closing it would cost. It needs no graph.
 */
export async function adjustedGap(data: Data, given: OrTiers<GapOptions>): Promise<AdjustedGap> {
  const options = withGraph(given);
  checkOptions("adjustedGap", options, gapRules);
  const { outcome, weights, id, signal, onProgress } = options;
  const table = toTable(data);
  const study = readStudy(table, options);
  const { people, rows, groups, baseline, positive, level } = study;
  const warnings = [...study.warnings, ...checkStudy(study, options)];
  const controls = study.controls.map(({ name }) => name);
  const protectedAttribute = [options.protectedAttribute].flat();
  const subject = {
    protectedAttribute,
    baseline: groups[baseline],
    outcome,
    ...(positive !== undefined && { positive }),
    controls,
    level,
  };
  const total = controls.length + 1 + (groups.length - 1) * (2 * controls.length + 1);
  let done = 0;
  const pause = (): Promise<void> => {
    onProgress?.({ stage: "Comparing like with like", done: done++, total });
    return checkpoint(signal);
  };
  const regressions = await regressByStep(study, pause);
  const review = options.people ? new Review(study, await expectationsOf(study, signal)) : undefined;
  const gaps: GroupGap[] = [];
  for (const pairing of pairWithBaseline(people, rows, { groups: groups.length, baseline })) {
    gaps.push(await measureGroup(pairing, { study, subject, regressions, review, pause }));
  }
  done = total;
  await pause();
  const tallies = groups.map((label) => ({ label, people: 0, below: 0 }));
  for (const row of rows) {
    const [tally, size] = [tallies[people.group[row]], people.counts?.[row] ?? 1];
    tally.people += size;
    if (review?.isBelow(row)) tally.below += size;
  }
  const summary = {
    ...subject,
    ...(weights !== undefined && { weights }),
    leftOut: study.leftOut,
    groups: tallies.map(({ below, ...tally }) =>
      review && tally.people >= FEWEST_COMPARED ? { ...tally, below } : tally,
    ),
    gaps,
    warnings: [...warnings, ...gaps.flatMap(coverageWarnings)],
  };
  return { summary, ...(review && { people: review.toTable(id, table) }) };
}
