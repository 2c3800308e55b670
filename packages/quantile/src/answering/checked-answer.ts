const ROUNDING = 1e-6;

/** A copy of what a model's method returned, which must be `length` quantiles, or else probabilities. */
export function checkedAnswer(method: string, answer: ArrayLike<number> | undefined, length: number): Float64Array {
  if (answer?.length !== length) throw new Error(`${method} gave ${answer?.length ?? "no"} values, not ${length}.`);
  const isProbability = !method.startsWith("quantile");
  for (let i = 0; i < length; i++) {
    const isValid = Number.isFinite(answer[i]) && (!isProbability || Math.abs(answer[i] - 0.5) <= 0.5 + ROUNDING);
    if (!isValid) throw new Error(`${method} gave ${answer[i]}.`);
  }
  return new Float64Array(answer);
}
