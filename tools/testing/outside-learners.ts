// Learners that answer as a model in another process would.

import type { AnyQuantileLearner, AsyncModel, GridModel, QuantileLearner, QuantileModel } from "@fair/quantile";

const later = (): Promise<void> => new Promise((resolve) => setImmediate(resolve));

function wrapping(inner: QuantileLearner, wrap: (model: QuantileModel) => AsyncModel | GridModel): AnyQuantileLearner {
  const wrapped = (model: QuantileModel): ReturnType<typeof wrap> => Object.assign(wrap(model), { model });
  const unwrapped = (outer: unknown): QuantileModel => (outer as { model: QuantileModel }).model;
  const { reconcile } = inner;
  return {
    name: inner.name,
    version: inner.version,
    supports: inner.supports,
    fit: async (data, context) => wrapped(await inner.fit(data, context)),
    reconcile: reconcile && ((models) => reconcile(models.map(unwrapped)).map(wrapped)),
    save: (outer, options) => inner.save?.(unwrapped(outer), options),
    load: (saved, version) => wrapped(inner.load?.(saved, version) as QuantileModel),
  };
}

/** The same learner, with each answer as a promise. */
export function delayed(inner: QuantileLearner, onCall: () => void = (): void => undefined): AnyQuantileLearner {
  return wrapping(inner, (model) => {
    const methods = (["quantile", "cdf", "cdfPair", "probabilities"] as const).filter((name) => model[name]);
    const promised = methods.map((name) => [
      name,
      async (...question: unknown[]): Promise<unknown> => {
        onCall();
        await later();
        return Reflect.apply(model[name] as () => unknown, model, question);
      },
    ]);
    return { ...model, ...Object.fromEntries(promised) };
  });
}

/** The same learner, which only promises a grid. */
export function gridded(inner: QuantileLearner, onCall: () => void = (): void => undefined): AnyQuantileLearner {
  const levels = Array.from({ length: 41 }, (_, k) => 1 / (1 + Math.exp((20 - k) / 4)));
  return wrapping(inner, (model) => ({
    levels,
    async quantileGrid(x): Promise<Float64Array> {
      onCall();
      await later();
      const columns = levels.map((level) => model.quantile(x, new Float64Array(x.rowCount).fill(level)));
      return new Float64Array(x.rowCount * levels.length).map(
        (_, cell) => columns[cell % levels.length][Math.floor(cell / levels.length)],
      );
    },
  }));
}
