const COUNT = new Intl.NumberFormat("en-US");
const SHORT = new Intl.NumberFormat("en-US", {
  maximumSignificantDigits: 3,
  maximumFractionDigits: 0,
  roundingPriority: "morePrecision",
} as Intl.NumberFormatOptions);
const PERCENT = new Intl.NumberFormat("en-US", { style: "percent", minimumFractionDigits: 1 });

export function counted(count: number, one: string, many: string = `${one}s`): string {
  return `${COUNT.format(count)} ${count === 1 ? one : many}`;
}

export const formatCount = (count: number): string => COUNT.format(count);
export const formatNumber = (value: number): string => SHORT.format(value).replace("-", "−");
export const formatShare = (share: number): string => PERCENT.format(share);
export const formatPoints = (share: number): string => `${(100 * share).toFixed(1).replace("-", "−")} points`;

/** A cell as the file has it, but for the long fractions that adapting gives. */
export function formatCell(cell: unknown): string {
  const text = String(cell ?? "").trim();
  if (!/^-?\d+\.\d{5,}(e-\d+)?$/.test(text)) return text === "" ? "(missing)" : text;
  const value = Number(text);
  return String(Number(Math.abs(value) >= 10 ? value.toFixed(2) : value.toPrecision(3)));
}
