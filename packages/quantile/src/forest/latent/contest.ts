// Chooses the form of an ordered target on a pilot sample, and then fits that form to all rows.
import { checkpoint, countBelow } from "@fair/core/internal";
import { log } from "../../portable-math.js";
import { binValues, type Tally, tally } from "../histogram/marginal.js";
import type { Settings } from "../options.js";
import { type Design, toDesign } from "../regression/design.js";
import { straightRuler } from "../regression/inputs.js";
import type { Ruler } from "../ruler.js";
import { type Rows, type Sample, thin } from "../sample.js";
import { sortedSample } from "../search.js";
import { sum } from "../vectors.js";
import {
  type ContinuousModel,
  continuousCdf,
  continuousLikelihood,
  finishContinuous,
  sharedNoise,
} from "./continuous.js";
import { correct, forestFor } from "./corrected.js";
import type { CorrectedModel } from "./corrected-answers.js";
import { type Latent, type Placement, placeWithPauses } from "./latent.js";
import { LatentFit, type Likelihood } from "./latent-fit.js";
import { findLogarithm } from "./logarithm.js";
import { isNormal } from "./noise.js";
import { finishTied, type TiedModel, tiedLikelihood } from "./tied.js";
import { tiedCdf } from "./tied-answers.js";

export type OrderedModel = ContinuousModel | TiedModel;

/** Enough rows to choose a form and get near its fit, so that all rows need only a few rounds. */
const PILOT_ROWS = 3000;
/** More rows than this refine the parents' effects too little to pay. The strata's shares still come from all. */
const MOST_FIT_ROWS = 60_000;
/** With fewer distinct values, a target is not continuous. */
const FEWEST_VALUES = 16;
/** No value of a continuous target holds more than this share of the rows. */
const LARGEST_SMOOTH_SHARE = 0.08;
/** A value is a spike if it exceeds its neighbors by this many standard errors, and spikes matter from this share on. */
const SPIKE = { errors: 4, share: 0.01 };
/** Forms are compared by the probability that they give to each row's bin, of this many. */
const JUDGED_BINS = 48;
/** A bin's probability counts as at least this, so that one stray row cannot decide. */
const LEAST_PROBABILITY = 1e-5;
/** The lead that a logarithm needs over a straight ruler, which is safer beyond the data. */
const LOGARITHM_COST = 3;

interface Form {
  likelihood(sample: Sample): Likelihood;
  finish(sample: Sample, latent: Latent, placement: Placement): OrderedModel;
}

interface Entry {
  readonly form: Form;
  readonly fit: LatentFit;
}

/** Whether some values are far commoner than their neighbors. Mere rounding makes ties, but no spikes. */
function hasSpikes({ shares, tied }: Tally, rows: number): boolean {
  let excess = 0;
  for (let i = 0; i < shares.length; i++) {
    if (!tied[i]) continue;
    const around = ((shares[i - 1] ?? 0) + (shares[i + 1] ?? 0)) / 2;
    if (shares[i] - around > SPIKE.errors * Math.sqrt((around + 1 / rows) / rows)) excess += shares[i] - around;
  }
  return excess > SPIKE.share;
}

export function orderedCdf(model: OrderedModel, rows: Rows, lists: Float64Array[]): Float64Array[] {
  return model.kind === "tied" ? tiedCdf(model, rows, lists) : continuousCdf(model, rows, lists);
}

/** A function that gives the out-of-sample log likelihood of an entry. */
function judgeOf(sample: Sample): (entry: Entry) => Promise<number> {
  const counted = tally(sample);
  const { classes, edges } = binValues(counted, JUDGED_BINS);
  const cuts = new Float64Array(edges.length).fill(-Number.MAX_VALUE);
  for (const [row, bin] of classes.entries()) cuts[bin + 1] = Math.max(cuts[bin + 1], sample.y[row]);
  const after = (value: number): number => counted.values[countBelow(counted.values, value) + 1] ?? Number.MAX_VALUE;
  const middles = cuts.map((cut, bin) => (bin === 0 ? cut : cut / 2 + after(cut) / 2));
  const bounds = [0, 1].map((side) => Float64Array.from(classes, (bin) => middles[bin + side]));
  return async ({ form, fit }) => {
    const { latent, placement } = await fit.finish();
    const [below, upTo] = orderedCdf(form.finish(sample, latent, placement), sample, bounds);
    return sum(sample.weights.map((weight, row) => weight * log(upTo[row] - below[row] + LEAST_PROBABILITY)));
  };
}

/** Whether the plainest form leaves nothing that another could explain: normal noise, and a scale by stratum alone. */
async function isPlain(sample: Sample, { form, fit }: Entry): Promise<boolean> {
  const { latent, placement } = await fit.finish();
  const { lines, tables } = latent.logScale;
  const isEven = tables.length === 0 && lines.inputs.length === 0;
  return isEven && (form.finish(sample, latent, placement) as ContinuousModel).noises.every(isNormal);
}

/** The forms that a target can take. With `spiky`, even a continuous fit gets thresholds, which keep its round numbers. */
function formsOf(
  kind: Parameters<typeof finishTied>[1],
  spiky: boolean,
): { probit: Form; onRuler(ruler: Ruler): Form } {
  return {
    probit: {
      likelihood: tiedLikelihood,
      finish: (rows, latent, placement) => finishTied(rows, kind, latent, placement),
    },
    onRuler: (ruler) => ({
      likelihood: (rows) => continuousLikelihood(rows, ruler),
      finish: (rows, latent, placement) =>
        spiky
          ? finishTied(rows, kind, latent, placement, sharedNoise(rows, ruler, placement))
          : finishContinuous(rows, ruler, latent, placement),
    }),
  };
}

async function chooseForm(
  { sample }: Design,
  all: Sample,
  forms: ReturnType<typeof formsOf>,
  spiky: boolean,
  enter: (form: Form) => Promise<Entry>,
): Promise<Entry> {
  const sorted = sortedSample(all.y);
  const straight = straightRuler(sorted);
  const plain = spiky ? undefined : await enter(forms.onRuler(straight));
  if (plain && (await isPlain(sample, plain))) return plain;
  // Any shape fits here, so these locations also show which logarithm would do.
  const probit = await enter(forms.probit);
  const logarithm = findLogarithm(sample, straight, sorted[0], probit.fit.locations);
  // Each threshold was set on the rows that judge it, which flatters it by a half. It errs by as much again, less with more rows.
  const entries: [Entry, cost: number][] = [[probit, spiky ? 0 : (JUDGED_BINS / 2) * (1 + sample.count / all.count)]];
  if (plain || !logarithm) entries.push([plain ?? (await enter(forms.onRuler(straight))), 0]);
  if (logarithm) entries.push([await enter(forms.onRuler(logarithm)), LOGARITHM_COST]);
  const judge = judgeOf(sample);
  const merits: number[] = [];
  for (const [entry, cost] of entries) merits.push((await judge(entry)) - cost);
  return entries[Math.max(0, merits.indexOf(Math.max(...merits)))][0];
}

/** `counted` must have two values or more. */
export async function fitOrdered(
  all: Sample,
  counted: Tally,
  { discrete, hasLevels }: { readonly discrete: boolean; readonly hasLevels: boolean },
  settings: Settings,
): Promise<OrderedModel | CorrectedModel> {
  const pilot = toDesign(all.count > 2 * PILOT_ROWS ? thin(all, PILOT_ROWS, settings.seed) : all);
  const enter = async (form: Form, design: Design = pilot, start?: Placement): Promise<Entry> => ({
    form,
    fit: await new LatentFit(design, form.likelihood(design.sample), settings, start).settle(),
  });
  const { values, shares, tied } = counted;
  const isCoarse =
    hasLevels || values.length < FEWEST_VALUES || shares.some((share, i) => tied[i] && share > LARGEST_SMOOTH_SHARE);
  const spiky = isCoarse || hasSpikes(counted, sum(all.weights));
  const forms = formsOf({ discrete, alike: Boolean(settings.strataAlike) }, spiky);
  let { form, fit } = await (isCoarse ? enter(forms.probit) : chooseForm(pilot, all, forms, spiky, enter));
  const forest = isCoarse ? forestFor(all) : undefined;
  // With so many rows, trees by stratum take over, and the pilot only fills their gaps.
  if (pilot.sample !== all && forest !== "separate") {
    const sample = thin(all, MOST_FIT_ROWS, settings.seed);
    const start = await placeWithPauses((await fit.finish()).latent, sample, settings.signal);
    ({ fit } = await enter(form, toDesign(sample), start));
  }
  const latent = forest ? (await fit.finish()).latent : await fit.boost();
  const model = form.finish(all, latent, await placeWithPauses(latent, all, settings.signal));
  await checkpoint(settings.signal);
  return forest ? correct(model as TiedModel, all, counted, forest, settings) : model;
}
