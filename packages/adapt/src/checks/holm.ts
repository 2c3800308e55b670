/** Holm's step-down correction, which bounds the chance of any false alarm however the tests are related. */
export function correctByHolm<Test extends { readonly pValue: number }>(tests: readonly Test[]): Test[] {
  const corrected = new Map<Test, number>();
  let floor = 0;
  for (const [rank, test] of tests.toSorted((a, b) => a.pValue - b.pValue).entries()) {
    floor = Math.max(floor, Math.min(1, (tests.length - rank) * test.pValue));
    corrected.set(test, floor);
  }
  return tests.map((test) => ({ ...test, pValue: corrected.get(test) as number }));
}

export const DEFAULT_ALPHA = 0.05;
