import type { Features } from "@fair/quantile";
import { copyFeatures, isTrusted, takeFeatures, takeValues, toFeatures, type View } from "@fair/quantile/internal";
import { scatterRows } from "../records/rows.js";
import { type CheckedModel, checkModel } from "./checked-model.js";
import { ALL_GROUPS, FOLDS, inStrata, NO_FOLD } from "./fit-jobs.js";
import type { Mechanism } from "./mechanism.js";

type Ask = (model: CheckedModel, x: Features, take: (values: Float64Array) => Float64Array) => Float64Array[];

const portionKey = (group: number, fold: number): number => group * (FOLDS + 1) + fold;

/**
 * A mechanism's models as one model that takes strata and leaves rows out, whatever its learner supports.
 * `classes` is the number of levels of a nominal variable. `isAnchor` asks for the model of who sits at the anchor.
 */
export function conditionalOf(mechanism: Mechanism, view: View, classes: number, isAnchor?: true): CheckedModel {
  const { learner, variable, foldOf } = mechanism;
  const shares = mechanism.shares.filter((portion) => portion.isAnchor === isAnchor);
  const culprit = { learner: learner.name, variable };
  const isPooled = shares[0].group === ALL_GROUPS;
  // Only a model of ours gets the walk's own columns, and with them the bins that earlier turns have made.
  const isOurs = shares.length === 1 && isPooled && learner.supports?.outOfSample && isTrusted(shares[0].model);
  if (isOurs && !mechanism.strata) return checkModel(shares[0].model, view, culprit, classes);
  const models = new Map<number, CheckedModel>();
  for (const { group, fold, model } of shares) {
    models.set(portionKey(group, fold), checkModel(model, view, culprit, classes));
  }

  const rowsByModel = (x: Features): Map<number, number[]> => {
    const found = new Map<number, number[]>();
    for (let row = 0; row < x.rowCount; row++) {
      const group = isPooled ? ALL_GROUPS : (x.strata as Int32Array)[row];
      const heldOut = portionKey(group, (x.leaveOut && foldOf?.get(x.leaveOut[row])) ?? NO_FOLD);
      const key = models.has(heldOut) ? heldOut : portionKey(group, NO_FOLD);
      if (!found.get(key)?.push(row)) found.set(key, [row]);
    }
    return found;
  };

  const answer = (rows: Features, count: number, width: number, ask: Ask): Float64Array[] => {
    const x = inStrata(rows, mechanism.strata);
    const leaveOut = learner.supports?.outOfSample ? x.leaveOut : undefined;
    const shown = copyFeatures(toFeatures(x.rowCount, x.columns, isPooled ? x.strata : undefined, leaveOut));
    if (shares.length === 1 && x.rowCount > 0) {
      return ask(models.get(portionKey(shares[0].group, shares[0].fold)) as CheckedModel, shown, (values) => values);
    }
    const answers = Array.from({ length: count }, () => new Float64Array(x.rowCount * width));
    for (const [key, some] of rowsByModel(x)) {
      const parts = ask(models.get(key) as CheckedModel, takeFeatures(shown, some), (values) =>
        takeValues(values, some),
      );
      for (const [i, part] of parts.entries()) scatterRows(part, width, some, answers[i]);
    }
    return answers;
  };

  return {
    quantile: (x, u) => answer(x, 1, 1, (model, part, take) => [model.quantile(part, take(u))])[0],
    cdf: (x, y) => answer(x, 1, 1, (model, part, take) => [model.cdf(part, take(y))])[0],
    cdfPair: (x, low, high) =>
      answer(x, 2, 1, (model, part, take) => model.cdfPair(part, take(low), take(high))) as [
        Float64Array,
        Float64Array,
      ],
    probabilities: (x) => answer(x, 1, classes, (model, part) => [model.probabilities(part)])[0],
  };
}
