const COUNT = new Intl.NumberFormat("en-US");
const PERCENT = new Intl.NumberFormat("en-US", { style: "percent", minimumFractionDigits: 1 });

export function counted(count: number, one: string, many: string = `${one}s`): string {
  return `${COUNT.format(count)} ${count === 1 ? one : many}`;
}

export const formatCount = (count: number): string => COUNT.format(count);
export const formatShare = (share: number): string => PERCENT.format(share);
export const formatPoints = (share: number): string => `${(100 * share).toFixed(1).replace("-", "−")} points`;

const UNITS = { number: "", date: " days", time: " hours" };

/** A format for differences that gives the largest three digits, and the others as many decimals. */
export function formatAmong(values: readonly number[], type: keyof typeof UNITS = "number"): (value: number) => string {
  const largest = Math.max(...values.map(Math.abs)) || 1;
  const decimals = Math.min(20, Math.max(0, 2 - Math.floor(Math.log10(largest))));
  const digits = { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
  return (value) =>
    value.toLocaleString("en-US", { ...digits, signDisplay: "negative" }).replace("-", "−") + UNITS[type];
}

/** The unit is said once. */
export function formatInterval([low, high]: readonly number[], format: (value: number) => string): string {
  return `${format(low).replace(/ \w+$/, "")} to ${format(high)}`;
}

/** A cell as the file has it, but for the long fractions that adapting gives. */
export function formatCell(cell: unknown): string {
  const text = String(cell ?? "").trim();
  if (!/^-?\d+\.\d{5,}(e-\d+)?$/.test(text)) return text === "" ? "(missing)" : text;
  const value = Number(text);
  return String(Number(Math.abs(value) >= 10 ? value.toFixed(2) : value.toPrecision(3)));
}
