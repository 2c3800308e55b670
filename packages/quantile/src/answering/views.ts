// Whatever uses a model is written once, as synchronous code. A view shows any model to that code as a plain one.
import { FairError } from "@fair/core";
import type { AnyQuantileModel, AsyncModel, Features, GridModel, QuantileModel } from "../learner.js";
import { checkedAnswer } from "./checked-answer.js";
import { type Ask, andThen, type Eventually, isPromise } from "./eventually.js";
import { fromGrid } from "./grid.js";

/** Gives a model synchronous methods, among them `quantile` and `cdf`. Their answers must not be changed. */
export type View = (model: AnyQuantileModel) => QuantileModel & Required<Pick<QuantileModel, "cdf">>;

/** Halvings of the unit interval: the rank is then within 1e-9. */
const BISECTIONS = 30;

export function isGridModel(model: AnyQuantileModel): model is GridModel {
  return typeof (model as GridModel | undefined)?.quantileGrid === "function";
}

/** Whether a model can answer for an ordered target. */
export function hasQuantiles(model: AnyQuantileModel): boolean {
  return isGridModel(model) || typeof model?.quantile === "function";
}

function invert(model: AsyncModel, x: Features, y: Float64Array): Eventually<Float64Array> {
  const narrow = (u: Float64Array, round: number, step: number): Eventually<Float64Array> =>
    round === BISECTIONS
      ? u
      : andThen(model.quantile(x, u), (answer) => {
          const quantiles = checkedAnswer("quantile", answer, y.length);
          return narrow(
            u.map((level, i) => (quantiles[i] <= y[i] ? level + step : level - step)),
            round + 1,
            step / 2,
          );
        });
  return narrow(new Float64Array(y.length).fill(0.5), 0, 0.25);
}

function fromMethods(model: AsyncModel, ask: Ask): ReturnType<View> {
  const cdfPair = model.cdfPair?.bind(model);
  return {
    quantile: (x, u) => ask(() => model.quantile(x, u)),
    cdf: (x, y) => ask(() => (model.cdf ? model.cdf(x, y) : invert(model, x, y))),
    cdfPair: cdfPair && ((x, low, high): [Float64Array, Float64Array] => ask(() => cdfPair(x, low, high))),
  };
}

const trusted = /* @__PURE__ */ new WeakMap<AnyQuantileModel, QuantileModel>();

/** Marks a model of ours that never waits, and gives each answer in a new array, so that none needs a copy. */
export function trust<Model extends QuantileModel>(model: Model): Model {
  trusted.set(model, { ...model });
  return model;
}

/** False again once a plug-in has replaced one of its methods. */
export function isTrusted(model: AnyQuantileModel): boolean {
  const [made, now] = [trusted.get(model), model as QuantileModel];
  if (!made || made.quantile !== now.quantile || made.probabilities !== now.probabilities) return false;
  return made.cdf === now.cdf && made.cdfPair === now.cdfPair;
}

const askNow = ((call) => call()) as Ask;

function viewThrough(askAny: Ask): View {
  return (model) => {
    const ask = isTrusted(model) ? askNow : askAny;
    const probabilities = model.probabilities?.bind(model);
    const { quantile, cdf, cdfPair } = isGridModel(model) ? fromGrid(model, ask) : fromMethods(model, ask);
    return {
      quantile,
      cdf,
      cdfPair,
      probabilities: probabilities && ((x): Float64Array => ask(() => probabilities(x))),
    };
  };
}

/** The view for a caller that cannot wait. It refuses a model that answers with a promise. */
export function answerNow(model: AnyQuantileModel, remedy: string = "This call cannot wait."): ReturnType<View> {
  return viewThrough((call) => {
    const answer = call();
    if (!isPromise(answer)) return answer;
    // Nobody is left to hear of a failure.
    answer.then(undefined, () => undefined);
    throw new FairError("async-learner", `The model answers asynchronously. ${remedy}`);
  })(model);
}

/** A model may write its next answer into the same array. */
function copyOf(answer: unknown): unknown {
  if (Array.isArray(answer)) return answer.map(copyOf);
  return ArrayBuffer.isView(answer) ? (answer as Float64Array).slice() : answer;
}

/**
 * Runs synchronous code on models that may answer with promises. At a promise the code is abandoned, and once that has
 * settled it is run again with the answers so far. So no call is repeated, and synchronous models cost one run.
 * `run` must ask the same questions each time, and have no effect before its last one.
 */
export async function awaitAnswers<Result>(run: (view: View) => Result): Promise<Result> {
  const answers: (() => unknown)[] = [];
  const keep = (answer: unknown): void => {
    const copy = copyOf(answer);
    answers.push(() => copy);
  };
  const keepFailure = (error: unknown): void => {
    answers.push(() => {
      throw error;
    });
  };
  for (;;) {
    let asked = 0;
    let pending: Promise<void> | undefined;
    const ask: Ask = <Answer>(call: () => Eventually<Answer>): Answer => {
      if (asked === answers.length) {
        const answer = call();
        if (isPromise(answer)) {
          pending = Promise.resolve(answer).then(keep).catch(keepFailure);
          throw pending;
        }
        keep(answer);
      }
      return answers[asked++]() as Answer;
    };
    try {
      return run(viewThrough(ask));
    } catch (error) {
      if (!pending) throw error;
      await pending;
    }
  }
}
