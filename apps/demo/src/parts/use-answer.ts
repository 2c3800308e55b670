import { useEffect, useState } from "react";

interface Answer<Value> {
  readonly value?: Value;
  readonly problem?: string;
}

/** The answer to a memoized question. The last one stays until the next arrives, so nothing flickers. */
export function useAnswer<Value>(ask: () => Value | Promise<Value>): Answer<Value> {
  const [answer, setAnswer] = useState<Answer<Value>>({});
  useEffect(() => {
    let isWanted = true;
    Promise.resolve()
      .then(ask)
      .then(
        (value) => isWanted && setAnswer({ value }),
        (error: Error) => isWanted && setAnswer({ problem: error.message }),
      );
    return () => {
      isWanted = false;
    };
  }, [ask]);
  return answer;
}
