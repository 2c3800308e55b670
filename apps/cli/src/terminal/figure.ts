/** Three decimals, or as many as a small number needs in order not to look like 0. */
export function figure(value: number | undefined): string {
  if (value === undefined) return "";
  return value === 0 || Math.abs(value) >= 0.001 ? value.toFixed(3) : value.toExponential(1);
}
