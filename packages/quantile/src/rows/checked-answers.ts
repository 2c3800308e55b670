import { FairError } from "@fair/core";
import { quote } from "@fair/core/internal";
import { cdf } from "../cdf.js";
import type { QuantileModel } from "../learner.js";
import { checkedAnswer } from "../quality/held-out.js";

/** A model whose mistakes are errors that name its learner. Each answer is a copy. */
export function withCheckedAnswers(
  learner: string,
  model: QuantileModel,
): Required<Pick<QuantileModel, "quantile" | "cdf">> {
  const ask = (method: string, length: number, call: () => Float64Array): Float64Array => {
    try {
      return checkedAnswer(method, call(), length);
    } catch (cause) {
      const message = `The learner ${quote(learner)} failed: ${(cause as Error | undefined)?.message ?? cause}`;
      throw new FairError("learner-failed", message, { cause });
    }
  };
  const quantile: QuantileModel["quantile"] = (x, u) => ask("quantile", x.rowCount, () => model.quantile(x, u));
  return {
    quantile,
    cdf: (x, y) => (model.cdf ? ask("cdf", x.rowCount, () => cdf(model, x, y)) : cdf({ quantile }, x, y)),
  };
}
