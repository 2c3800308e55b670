type Outcome<Value> = { readonly value: Value } | { readonly error: unknown };

/** A result that waits its turn must not count as an unhandled rejection. */
function settle<Value>(promise: Promise<Value>): Promise<Outcome<Value>> {
  return promise.then(
    (value) => ({ value }),
    (error) => ({ error }),
  );
}

/**
 * Starts work on each input while fewer than `window()` results are waiting, and gives the results in order.
 * A result that is ready never waits for the next input, and an error comes only after the results before it.
 */
export async function* mapInOrder<Input, Result>(
  inputs: AsyncGenerator<Input>,
  start: (input: Input) => Promise<Result>,
  window: () => number,
): AsyncGenerator<Result> {
  const waiting: Promise<Outcome<Result>>[] = [];
  let reading: Promise<void> | undefined;
  let isOpen = true;
  const readOne = async (): Promise<void> => {
    const next = await settle(inputs.next());
    reading = undefined;
    if ("error" in next) waiting.push(Promise.resolve(next));
    if ("error" in next || next.value.done) isOpen = false;
    else if (isOpen) waiting.push(settle(start(next.value.value)));
  };
  try {
    while (isOpen || waiting.length > 0) {
      if (isOpen && waiting.length < window()) reading ??= readOne();
      const outcome = await Promise.race([waiting[0], reading].filter(Boolean));
      if (!outcome) continue;
      waiting.shift();
      if ("error" in outcome) throw outcome.error;
      yield outcome.value;
    }
  } finally {
    isOpen = false;
    // An input that is still being read may never arrive, and closing would wait for it.
    const closed = settle(inputs.return(undefined));
    if (!reading) await closed;
  }
}
