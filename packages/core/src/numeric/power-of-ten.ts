/** Up to the largest that a double holds exactly. */
const POWERS = /* @__PURE__ */ Float64Array.from({ length: 23 }, (_, exponent) => 10 ** exponent);

/** `10 ** exponent`, which takes far longer than all else that is done with one cell. */
export function powerOfTen(exponent: number): number {
  return exponent >= 0 && exponent < POWERS.length ? POWERS[exponent] : 10 ** exponent;
}

/** At least 1. */
export function digitsBeforePoint(value: number): number {
  const size = Math.abs(value);
  let digits = 1;
  while (size >= powerOfTen(digits) && size < Number.POSITIVE_INFINITY) digits++;
  return digits;
}
