import { FairError } from "@fair/core";
import { checkOptions, DEFAULT_SEED, is, quote } from "@fair/core/internal";
import type { AnyQuantileLearner } from "../learner.js";
import { checkAnswers, checkCalibration, checkCdf, checkMonotone } from "./distribution.js";
import { checkDegenerate, checkMissing, checkScale } from "./hard-data.js";
import { checkBatches, checkModule, checkMutation, checkSaving, checkSeed } from "./repeatability.js";
import { checkClasses, checkOutOfSample, checkStrata, checkTies, checkWeights } from "./support.js";
import { reasonOf, startTrial, type Trial } from "./trial.js";

/** One property that a learner must have. */
export interface ConformanceCheck {
  /** A stable name, such as "monotone quantiles" or "supports.weights". */
  readonly name: string;
  /** Resolves if the learner has the property. Otherwise rejects with a "nonconforming-learner" error that says why. */
  run(): Promise<void>;
}

/** Options of `conformanceChecks`. */
export interface ConformanceOptions {
  /** Seeds the simulated data and the fits. Default: 1. */
  readonly seed?: number;
}

type Check = (trial: Trial) => Promise<void>;

const REQUIRED: Record<string, Check> = {
  "finite answers": checkAnswers,
  "monotone quantiles": checkMonotone,
  calibration: checkCalibration,
  "cdf inverts quantile": checkCdf,
  "batch invariance": checkBatches,
  "same seed, same result": checkSeed,
  "inputs not mutated": checkMutation,
  "degenerate data": checkDegenerate,
  "missing parents": checkMissing,
  "any scale": checkScale,
};

const CLAIMED: Record<string, Check> = {
  weights: checkWeights,
  strata: checkStrata,
  classes: checkClasses,
  outOfSample: checkOutOfSample,
  ties: checkTies,
};

function applicableChecks({ save, load, module, supports = {} }: AnyQuantileLearner): [string, Check][] {
  const checks = Object.entries(REQUIRED);
  if (save || load) checks.push(["save round trip", checkSaving]);
  if (module) checks.push(["module", checkModule]);
  for (const [flag, isClaimed] of Object.entries(supports)) {
    if (isClaimed) checks.push([`supports.${flag}`, CLAIMED[flag]]);
  }
  return checks;
}

/**
 * The checks that a learner must pass: ten for every learner, and one for each thing that it claims beyond the minimum.
 * Under any test runner: `for (const { name, run } of conformanceChecks(mine)) test(name, run)`.
 */
export function conformanceChecks(learner: AnyQuantileLearner, options: ConformanceOptions = {}): ConformanceCheck[] {
  checkOptions("conformanceChecks", options, { seed: is.seed });
  if (typeof learner?.name !== "string" || typeof learner.fit !== "function") {
    const message =
      "A learner is an object with a name and a fit function. If you have a function that makes one, call it.";
    throw new FairError("invalid-learner", message);
  }
  const flags = Object.fromEntries(Object.keys(CLAIMED).map((flag) => [flag, is.boolean]));
  checkOptions<object>(`The "supports" of ${quote(learner.name)}`, learner.supports ?? {}, flags);
  const trial = startTrial(learner, options.seed ?? DEFAULT_SEED);
  return applicableChecks(learner).map(([name, check]) => ({
    name,
    run: (): Promise<void> =>
      check(trial).catch((cause: unknown) => {
        const message = `The learner ${quote(learner.name)} fails the check ${quote(name)}: ${reasonOf(cause)}`;
        throw new FairError("nonconforming-learner", message, { cause });
      }),
  }));
}
