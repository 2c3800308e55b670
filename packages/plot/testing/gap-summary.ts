const around = (value, reach) => ({ value, interval: [value - reach, value + reach] });
const gap = (value) => ({ ...around(value, 1000), percent: around(value / 500, 2) });

/** A pay review of one group that is behind, and of one that is too small to measure. */
export function gapSummary(wrap = (text) => text) {
  const last = { adjusted: gap(2000), regression: around(2500, 900), withoutCounterpart: 12 };
  const nothing = { adjusted: null, regression: null, withoutCounterpart: 0 };
  const controls = [{ control: wrap("job"), outcome: 0.4, group: 0.1, bound: 3100 }];
  return {
    ...{ protectedAttribute: [wrap("sex")], baseline: wrap("m"), outcome: wrap("pay"), controls: [wrap("job")] },
    ...{ weights: wrap("w"), level: 0.95, leftOut: 3, warnings: [{ code: "small-group", message: wrap("Few.") }] },
    groups: [
      { label: wrap("f"), people: 112, below: 9 },
      { label: wrap("m"), people: 200, below: 5 },
      { label: wrap("x"), people: 3 },
    ],
    gaps: [
      {
        ...{ group: wrap("f"), people: 112, finding: wrap("It covers 100."), raw: gap(6000), ...last },
        steps: [{ control: wrap("job"), ...last }],
        hiddenCause: { statement: wrap("It would take 9%."), controls },
        budget: { ...around(200_000, 100_000), after: around(0, 1000), raised: 40 },
      },
      {
        ...{ group: wrap("x"), people: 3, finding: wrap("Too few."), raw: null, ...nothing },
        ...{ steps: [{ control: wrap("job"), ...nothing }], hiddenCause: null, budget: null },
      },
    ],
  };
}
