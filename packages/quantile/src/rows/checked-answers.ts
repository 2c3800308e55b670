import { FairError, isFairError } from "@fair/core";
import { quote } from "@fair/core/internal";
import { checkedAnswer } from "../answering/checked-answer.js";
import { answerNow, type View } from "../answering/views.js";
import type { AnyQuantileModel, Features } from "../learner.js";

/** A model whose mistakes are errors that name its learner. */
export function withCheckedAnswers(learner: string, model: AnyQuantileModel): ReturnType<View> {
  const checked =
    (method: "quantile" | "cdf") =>
    (x: Features, values: Float64Array): Float64Array => {
      try {
        const plain = answerNow(model, "fitQuantiles needs a learner that answers at once.");
        return checkedAnswer(method, plain[method](x, values), x.rowCount);
      } catch (cause) {
        const message = `The learner ${quote(learner)} failed: ${(cause as Error | undefined)?.message ?? cause}`;
        throw new FairError(isFairError(cause) ? cause.code : "learner-failed", message, { cause });
      }
    };
  return { quantile: checked("quantile"), cdf: checked("cdf") };
}
