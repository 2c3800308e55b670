/** A value, or a promise of one. */
export type Eventually<Value> = Value | PromiseLike<Value>;

export function isPromise<Value>(value: Eventually<Value>): value is PromiseLike<Value> {
  return typeof (value as PromiseLike<Value> | undefined)?.then === "function";
}

/** Goes on at once with a value, and later with a promise. */
export function andThen<Value, Next>(
  value: Eventually<Value>,
  next: (value: Value) => Eventually<Next>,
): Eventually<Next> {
  return isPromise(value) ? value.then(next) : next(value);
}

/** Makes a call to a model, and gives its answer as a plain value or throws. */
export type Ask = <Answer>(call: () => Eventually<Answer>) => Answer;
