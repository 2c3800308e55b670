// Chooses the form of an ordered target on a pilot sample, and then fits that form to all rows.
import { countBelow } from "@fair/core/internal";
import { log } from "../../portable-math.js";
import { binValues, type Tally, tally } from "../histogram/marginal.js";
import type { Settings } from "../options.js";
import { type Design, toDesign } from "../regression/design.js";
import { straightRuler } from "../regression/inputs.js";
import type { Ruler } from "../ruler.js";
import { type Rows, type Sample, sum, thin } from "../sample.js";
import { sortedSample } from "../search.js";
import { type ContinuousModel, continuousCdf, continuousLikelihood, finishContinuous } from "./continuous.js";
import { type Latent, type Placement, place } from "./latent.js";
import { LatentFit, type Likelihood } from "./latent-fit.js";
import { findLogarithm } from "./logarithm.js";
import { isNormal } from "./noise.js";
import { finishTied, type TiedModel, tiedCdf, tiedLikelihood } from "./tied.js";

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
    if (shares[i] > LARGEST_SMOOTH_SHARE) return true;
    const around = ((shares[i - 1] ?? 0) + (shares[i + 1] ?? 0)) / 2;
    if (shares[i] - around > SPIKE.errors * Math.sqrt((around + 1 / rows) / rows)) excess += shares[i] - around;
  }
  return excess > SPIKE.share;
}

export function orderedCdf(model: OrderedModel, rows: Rows, lists: Float64Array[]): Float64Array[] {
  return model.kind === "tied" ? tiedCdf(model, rows, lists) : continuousCdf(model, rows, lists);
}

/** A function that gives the out-of-sample log likelihood of an entry. */
function judgeOf(sample: Sample): (entry: Entry) => number {
  const counted = tally(sample);
  const { classes, edges } = binValues(counted, JUDGED_BINS);
  const cuts = new Float64Array(edges.length).fill(-Number.MAX_VALUE);
  for (const [row, bin] of classes.entries()) cuts[bin + 1] = Math.max(cuts[bin + 1], sample.y[row]);
  const after = (value: number): number => counted.values[countBelow(counted.values, value) + 1] ?? Number.MAX_VALUE;
  const middles = cuts.map((cut, bin) => (bin === 0 ? cut : cut / 2 + after(cut) / 2));
  const bounds = [0, 1].map((side) => Float64Array.from(classes, (bin) => middles[bin + side]));
  return ({ form, fit }) => {
    const { latent, placement } = fit.finish();
    const [below, upTo] = orderedCdf(form.finish(sample, latent, placement), sample, bounds);
    return sum(sample.weights.map((weight, row) => weight * log(upTo[row] - below[row] + LEAST_PROBABILITY)));
  };
}

/** Whether the plainest form leaves nothing that another could explain: normal noise, and a scale by stratum alone. */
function isPlain(sample: Sample, { form, fit }: Entry): boolean {
  const { latent, placement } = fit.finish();
  const { lines, tables } = latent.logScale;
  const isEven = tables.length === 0 && lines.inputs.length === 0;
  return isEven && (form.finish(sample, latent, placement) as ContinuousModel).noises.every(isNormal);
}

async function chooseForm(
  design: Design,
  all: Sample,
  tied: Form,
  enter: (form: Form) => Promise<Entry>,
): Promise<Entry> {
  const { sample } = design;
  const sorted = sortedSample(all.y);
  const straight = straightRuler(sorted);
  const onRuler = (ruler: Ruler): Promise<Entry> =>
    enter({
      likelihood: (rows) => continuousLikelihood(rows, ruler),
      finish: (rows, latent, placement) => finishContinuous(rows, ruler, latent, placement),
    });
  const plain = await onRuler(straight);
  if (isPlain(sample, plain)) return plain;
  // The ranks of any shape fit here, so these locations also show which logarithm would do.
  const free = await enter(tied);
  const logarithm = findLogarithm(sample, straight, sorted[0], free.fit.locations);
  // Thresholds were set on the rows that judge them, which flatters each by 1. More rows make that matter less.
  const entries: [Entry, cost: number][] = [
    [plain, 0],
    [free, (JUDGED_BINS * sample.count) / all.count / 2 + JUDGED_BINS / 2],
  ];
  if (logarithm) entries.push([await onRuler(logarithm), LOGARITHM_COST]);
  const judge = judgeOf(sample);
  const merits = entries.map(([entry, cost]) => judge(entry) - cost);
  return entries[Math.max(0, merits.indexOf(Math.max(...merits)))][0];
}

/** `counted` must have two values or more. */
export async function fitOrdered(
  all: Sample,
  counted: Tally,
  { discrete, hasLevels }: { readonly discrete: boolean; readonly hasLevels: boolean },
  settings: Settings,
): Promise<OrderedModel> {
  const pilot = toDesign(all.count > 2 * PILOT_ROWS ? thin(all, PILOT_ROWS, settings.seed) : all);
  const tied: Form = {
    likelihood: tiedLikelihood,
    finish: (rows, latent, placement) => finishTied(rows, { discrete, alike: Boolean(settings.strataAlike) }, latent, placement),
  };
  const enter = async (form: Form, design: Design = pilot, start?: Placement): Promise<Entry> => ({
    form,
    fit: await new LatentFit(design, form.likelihood(design.sample), settings, start).settle(),
  });
  const isTied = hasLevels || counted.values.length < FEWEST_VALUES || hasSpikes(counted, sum(all.weights));
  let { form, fit } = await (isTied ? enter(tied) : chooseForm(pilot, all, tied, enter));
  if (pilot.sample !== all) {
    const sample = thin(all, MOST_FIT_ROWS, settings.seed);
    ({ fit } = await enter(form, toDesign(sample), place(fit.finish().latent, sample)));
  }
  const latent = await fit.boost();
  return form.finish(all, latent, place(latent, all));
}
