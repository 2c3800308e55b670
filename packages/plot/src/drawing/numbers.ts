// How numbers are written, and where an axis puts them.
import { textWidth } from "./text.js";

export type Range = readonly [number, number];
export type Format = (value: number) => string;

const magnitude = (value: number): number => Math.floor(Math.log10(Math.abs(value)));

function written(value: number, options: Intl.NumberFormatOptions): string {
  if (!Number.isFinite(value)) return "n/a";
  return value.toLocaleString("en-US", { signDisplay: "negative", ...options }).replaceAll("-", "−");
}

/** Writes numbers to the same decimal place, the one that shows three digits of `size`. */
export function formatFor(size: number, signed: boolean = false): Format {
  const place = size === 0 || !Number.isFinite(size) ? 0 : magnitude(size);
  const sign: Intl.NumberFormatOptions = signed ? { signDisplay: "exceptZero" } : {};
  if (place < -4 || place > 12) {
    return (value) => written(value, { ...sign, notation: value ? "scientific" : "standard" });
  }
  const decimals = Math.max(0, 2 - place);
  return (value) => written(value, { ...sign, minimumFractionDigits: decimals, maximumFractionDigits: decimals });
}

/** A format that shows three digits of the largest value, and enough to tell the values apart. */
export function formatAmong(values: readonly number[], signed: boolean = false): Format {
  const [low, high] = extent(values);
  const largest = Math.max(-low, high);
  return formatFor(high > low ? Math.max(Math.min(largest, 10 * (high - low)), largest * 1e-11) : largest, signed);
}

export function formatCount(value: number): string {
  return written(value, {});
}

/** Never rounds a few to "0%" or most to "100%". */
export function formatPercent(share: number): string {
  if (share > 0 && share < 0.0005) return "<0.1%";
  if (share < 1 - 1e-9 && share > 0.9995) return ">99.9%";
  return written(share, { style: "percent", maximumFractionDigits: share < 0.1 || share > 0.99 ? 1 : 0 });
}

/** The least and greatest finite value; [0, 0] when there is none. */
export function extent(values: Iterable<number>): Range {
  let low = Number.POSITIVE_INFINITY;
  let high = Number.NEGATIVE_INFINITY;
  for (const value of values) {
    if (!Number.isFinite(value)) continue;
    low = Math.min(low, value);
    high = Math.max(high, value);
  }
  return low <= high ? [low, high] : [0, 0];
}

export function clamp(value: number, [low, high]: Range): number {
  return Math.max(low, Math.min(high, value));
}

/** Widens a range by a share of its length at each end. A single value gets a range of its own. */
export function padded([low, high]: Range, share: number): Range {
  const margin = high > low ? share * (high - low) : Math.abs(low) / 2 || 1;
  return [low - margin, high + margin];
}

export interface Axis {
  readonly domain: Range;
  /** "whole" puts ticks on whole numbers only; "percent" writes shares as percentages; "date" reads days since 1970. */
  readonly style?: "whole" | "percent" | "date";
}

export interface Ticks {
  readonly values: number[];
  readonly format: Format;
  /** The width of the widest label. */
  readonly width: number;
}

export const TICK_SIZE = 11;

function ticksEvery(step: number, { domain: [low, high], style }: Axis): Ticks {
  const first = Math.ceil(low / step - 1e-9);
  const values = Array.from({ length: Math.floor(high / step + 1e-9) - first + 1 }, (_, i) => (first + i) * step);
  const place = magnitude(Math.max(-low, high));
  const options: Intl.NumberFormatOptions = {
    maximumSignificantDigits: Math.min(15, Math.max(1, place - magnitude(step) + 2)),
    notation: place < -4 || place > 14 ? "scientific" : step >= 5000 ? "compact" : "standard",
    style: style === "percent" ? "percent" : "decimal",
  };
  const format = (value: number): string => (value === 0 && style !== "percent" ? "0" : written(value, options));
  return {
    values,
    format,
    width: Math.max(0, ...values.map((value) => textWidth(format(value), { size: TICK_SIZE }))),
  };
}

const DAY = 86_400_000;

/** The date that is so many days after the start of 1970. */
export function formatDay(days: number): string {
  return new Date(days * DAY).toJSON()?.split("T")[0] ?? "";
}

/** New years, or else days, as often as their labels allow. */
function dateTicks([low, high]: Range, length: number): Ticks {
  const [first, last] = [low, high].map((days) => new Date(days * DAY).getUTCFullYear());
  const inYears = last - first >= 2;
  const format = (days: number): string => formatDay(days).slice(0, inYears ? -"-01-01".length : undefined);
  const width = textWidth(format(high), { size: TICK_SIZE });
  const [start, end] = inYears ? [first + 1, last] : [Math.ceil(low), Math.floor(high)];
  const step = Math.max(1, Math.ceil((((high - low) / (inYears ? 365 : 1)) * (width * 1.3 + 14)) / length));
  const places = Array.from({ length: Math.floor((end - start) / step) + 1 }, (_, i) => start + i * step);
  return { values: inYears ? places.map((year) => new Date(0).setUTCFullYear(year) / DAY) : places, format, width };
}

/** The closest round ticks whose labels stay apart on an axis of that length. */
export function chooseTicks(axis: Axis, length: number, direction: "across" | "up"): Ticks {
  if (axis.style === "date") return dateTicks(axis.domain, length);
  const span = axis.domain[1] - axis.domain[0];
  const power = 10 ** magnitude(span / 20);
  const steps = [1, 2, 5, 10, 20, 50, 100, 200].map((multiple) => multiple * power);
  let ticks: Ticks = { values: [], format: String, width: 0 };
  for (const step of steps.filter((step) => axis.style !== "whole" || step >= 1)) {
    const spacing = (step / span) * length;
    if (spacing < 22) continue;
    ticks = ticksEvery(step, axis);
    if (spacing >= (direction === "up" ? 28 : ticks.width * 1.3 + 14)) break;
  }
  return ticks;
}
