// Dates as days since 1970, and times of day as hours. One scale for all dates lets a rule compare two columns.
import { is } from "../../options.js";
import { cellText } from "../cells.js";
import {
  DATE_ORDERS,
  type DateOrder,
  type Fields,
  inOrder,
  MONTHS,
  monthNamed,
  replaceFields,
  splitDate,
} from "./date-text.js";
import { instantIn, isZone, offsetIn } from "./time-zone.js";

/** How a column spells its dates, which count as days since 1970, or its times of day, which count as hours. */
export interface DateNotation {
  /** Whether the cells are dates, with or without a time, or times alone. */
  readonly type: "date" | "time";
  /** What twins move by: whole multiples of so many milliseconds, or from one such date to another. */
  readonly step: number | "month" | "month-end" | "weekday";
  /** The order of dates such as 01/02/2024, if the column has any. */
  readonly order?: DateOrder;
  /** The first of the hundred years that two digits stand for. */
  readonly firstYear?: number;
  /** The time zone whose days the cells keep to, if they are stored in UTC. */
  readonly zone?: string;
  /** Which of "day", "month" and "hour" go without a leading zero, and "name" if months' names are cut short. */
  readonly short: readonly string[];
}

const HOUR = 3_600_000;
const DAY = 24 * HOUR;
const STEPS = [DAY, HOUR, HOUR / 2, HOUR / 4, HOUR / 12, 60_000, 1000, 1];
/** This many dates all miss the weekend by chance once in 24,000 columns. */
const FEWEST_FOR_WEEKDAYS = 30;
/** As POSIX reads two digits: 68 is 2068, and 69 is 1969. */
const POSIX_FIRST_YEAR = 1969;
/** As spreadsheets read them: 29 is 2029, and 30 is 1930. */
const SPREADSHEET_FIRST_YEAR = 1930;
const [EARLIEST, LATEST] = [Date.parse("0001-01-01"), Date.parse("9999-12-31T23:59:59.999Z")];

type Reading = Pick<DateNotation, "type" | "order" | "firstYear">;

const isFirstYear = (year: number): boolean => is.whole(POSIX_FIRST_YEAR - 100, POSIX_FIRST_YEAR + 100).accepts(year);
const modulo = (value: number, base: number): number => ((value % base) + base) % base;
const midnight = (year: number, month: number, day: number): number => new Date(0).setUTCFullYear(year, month - 1, day);
const daysIn = (year: number, month: number): number => new Date(midnight(year, month + 1, 0)).getUTCDate();
const isWeekend = (time: number): boolean => new Date(time).getUTCDay() % 6 === 0;

function timeOfDay({ hour = "0", minute = "0", second = "0", milli = "", half }: Fields): number {
  if (+hour > (half ? 12 : 23) || +minute > 59 || +second > 59) return Number.NaN;
  const hours = half ? (+hour % 12) + (/p/i.test(half) ? 12 : 0) : +hour;
  return hours * HOUR + +minute * 60_000 + +second * 1000 + +milli.padEnd(3, "0");
}

/** Milliseconds since 1970 on the cell's own clock, or NaN if there is no such date. */
export function wallTime(cell: Fields | undefined, { type, order, firstYear = POSIX_FIRST_YEAR }: Reading): number {
  const fields = cell && inOrder(cell, order);
  if (!fields || (fields.year === undefined) !== (type === "time")) return Number.NaN;
  if (fields.year === undefined) return timeOfDay(fields);
  const year = fields.year.length === 4 ? +fields.year : firstYear + modulo(+fields.year - firstYear, 100);
  const month = fields.name ? monthNamed(fields.name) : Number(fields.month);
  const day = Number(fields.day ?? 1);
  const exists = month >= 1 && month <= 12 && day >= 1 && day <= daysIn(year, month);
  return exists ? midnight(year, month, day) + timeOfDay(fields) : Number.NaN;
}

function zoneOffset({ zone }: Fields): number {
  if (!zone) return 0;
  return Number(`${zone[0]}1`) * (+zone.slice(1, 3) * HOUR + +zone.slice(3).replace(":", "") * 60_000);
}

const unitOf = ({ type }: Reading): number => (type === "time" ? HOUR : DAY);

export function readDate(cell: unknown, notation: Reading): number {
  const fields = splitDate(cellText(cell));
  return fields ? (wallTime(fields, notation) - zoneOffset(fields)) / unitOf(notation) : Number.NaN;
}

/** Days since 1970 in ISO 8601, to the second. */
export function isoDate(days: number): string {
  return new Date(Math.round((days * DAY) / 1000) * 1000).toJSON()?.replace(/(T00:00:00)?\.000Z$/, "") ?? String(days);
}

/**
 * The century starts in the middle of the longest run of years that do not occur, so that 55 can come before 98 and 03.
 * A column's years are then placed together, with the middle one where a spreadsheet would put it.
 */
function findFirstYear(cells: readonly Fields[]): number | undefined {
  const short = cells.flatMap(({ year }) => (year && year.length <= 2 ? [+year] : []));
  const years = [...new Set(short)].sort((a, b) => a - b);
  if (years.length === 0) return undefined;
  const gaps = years.map((year, i) => (years[i + 1] ?? years[0] + 100) - year);
  const widest = Math.max(...gaps);
  const [latest, span] = [years[gaps.indexOf(widest)], 100 - widest];
  const middle = SPREADSHEET_FIRST_YEAR + modulo(latest - Math.ceil(span / 2) - SPREADSHEET_FIRST_YEAR, 100);
  return middle + Math.ceil(span / 2) + Math.ceil(widest / 2) - 100;
}

/** For new rows that have two digits where these have four: the hundred years around the median's decade. */
function centuryAround(times: readonly number[]): number | undefined {
  const year = new Date(Float64Array.from(times).sort()[times.length >> 1]).getUTCFullYear();
  const firstYear = 10 * Math.round(year / 10) - 50;
  return isFirstYear(firstYear) ? firstYear : undefined;
}

function findStep(times: readonly number[], type: DateNotation["type"]): DateNotation["step"] {
  const step = STEPS.find((step) => times.every((time) => (time - times[0]) % step === 0)) ?? 1;
  if (type === "time") return Math.min(step, HOUR);
  const dayOf = (time: number): number => new Date(time).getUTCDate();
  if (step < DAY) return step;
  if (times.every((time) => dayOf(time + DAY) === 1)) return "month-end";
  if (times.every((time) => dayOf(time) === dayOf(times[0]))) return "month";
  return times.length >= FEWEST_FOR_WEEKDAYS && !times.some(isWeekend) ? "weekday" : DAY;
}

/** The times on a zone's clocks, if they are whole days apart there. */
function localDays(times: readonly number[], zone: string | undefined): number[] | undefined {
  if (zone === "UTC" || !isZone(zone)) return undefined;
  const local: number[] = [];
  for (const time of times) {
    local.push(time + offsetIn(zone, time));
    if ((local[local.length - 1] - local[0]) % DAY !== 0) return undefined;
  }
  return local;
}

/** The notation of distinct cells, all of which are dates in that order. */
export function measureDates(all: readonly Fields[], { type, order }: Reading, zone?: string): DateNotation {
  const cells = all.map((fields) => inOrder(fields, order) ?? fields);
  const shown = findFirstYear(cells);
  const times = all.map((fields) => wallTime(fields, { type, order, firstYear: shown }));
  const firstYear = shown ?? (type === "date" ? centuryAround(times) : undefined);
  const short = ["day", "month", "hour"].filter((key) => cells.some((fields) => fields[key]?.length === 1));
  if (cells.some(({ name }) => name && !MONTHS.includes(name.toLowerCase()))) short.push("name");
  const local = localDays(times, zone);
  return {
    type,
    step: findStep(local ?? times, type),
    ...(local && { zone }),
    ...(order && { order }),
    ...(firstYear && { firstYear }),
    short,
  };
}

/** The time nearest to `wanted` that is a whole number of steps from the person's own. */
function stepTo(own: number, wanted: number, step: DateNotation["step"]): number {
  if (typeof step === "number") return own + Math.round((wanted - own) / step) * step;
  const near = new Date(wanted);
  const candidates = [-2, -1, 0, 1, 2].map((shift) => {
    if (step === "weekday") return stepTo(own, wanted, DAY) + shift * DAY;
    const [year, month] = [near.getUTCFullYear(), near.getUTCMonth() + 1 + shift];
    const day = Math.min(step === "month" ? new Date(own).getUTCDate() : Infinity, daysIn(year, month));
    return midnight(year, month, day) + modulo(own, DAY);
  });
  return candidates
    .filter((time) => step !== "weekday" || !isWeekend(time))
    .reduce((best, time) => (Math.abs(time - wanted) < Math.abs(best - wanted) ? time : best));
}

/** The first and last time that a cell's fields can spell. */
function spellable({ year }: Fields, { firstYear = POSIX_FIRST_YEAR }: Reading): [number, number] {
  if (year === undefined) return [0, DAY - 1];
  return year.length === 4 ? [EARLIEST, LATEST] : [midnight(firstYear, 1, 1), midnight(firstYear + 100, 1, 1) - 1];
}

function nameLike(own: string, month: number, isColumnShort: boolean): string {
  // "May" alone does not show whether names are cut short.
  const isShort = /^may$/i.test(own) ? isColumnShort : !MONTHS.includes(own.toLowerCase());
  const name = MONTHS[month].slice(0, isShort ? 3 : undefined);
  if (own === own.toLowerCase()) return name;
  return own === own.toUpperCase() ? name.toUpperCase() : name[0].toUpperCase() + name.slice(1);
}

function fieldsAt(time: number, own: Fields, short: readonly string[]): Fields {
  const date = new Date(time);
  const padded = (value: number, width: number = 2): string => String(value).padStart(width, "0");
  const like = (key: string, value: number): string => {
    const isShort = own[key]?.length === 1 || (short.includes(key) && !own[key]?.startsWith("0"));
    return padded(value, isShort ? 1 : 2);
  };
  const [day, hour] = [date.getUTCDate(), date.getUTCHours()];
  const half = hour < 12 ? "a" : "p";
  return {
    year: padded(date.getUTCFullYear(), 4).slice(own.year?.length === 4 ? 0 : 2),
    month: like("month", date.getUTCMonth() + 1),
    name: own.name && nameLike(own.name, date.getUTCMonth(), short.includes("name")),
    day: like("day", day),
    nth: (Math.floor(day / 10) !== 1 && ["th", "st", "nd", "rd"][day % 10]) || "th",
    hour: like("hour", own.half ? hour % 12 || 12 : hour),
    minute: padded(date.getUTCMinutes()),
    second: padded(date.getUTCSeconds()),
    milli: padded(date.getUTCMilliseconds(), 3).slice(0, own.milli?.length),
    half: own.half === own.half?.toUpperCase() ? half.toUpperCase() : half,
  };
}

/** A date in the spelling, type and zone of the cell that it replaces. */
export function writeDate(original: unknown, value: number, notation: DateNotation): unknown {
  const text = cellText(original);
  const cell = splitDate(text);
  const own = cell && inOrder(cell, notation.order);
  if (!own) return original;
  const [first, last] = spellable(own, notation);
  const within = (time: number): number => Math.max(first, Math.min(last, time));
  const wanted = within(value * unitOf(notation) + zoneOffset(own));
  const zone = text.endsWith("Z") ? notation.zone : undefined;
  const [from, to] = [wallTime(cell, notation), wanted].map((time) => (zone ? time + offsetIn(zone, time) : time));
  const stepped = stepTo(from, to, notation.step);
  const time = within(zone ? instantIn(zone, stepped) : stepped);
  if (original instanceof Date) return new Date(time);
  // ISO 8601 has every leading zero, whatever the rows of the fit had.
  const short = /^\d{4}(-\d\d|\d{4})/.test(text) && !/ \d:/.test(text) ? [] : notation.short;
  const written = replaceFields(text, notation.order, fieldsAt(time, own, short));
  return typeof original === "string" ? written : typeof original === "bigint" ? BigInt(written) : Number(written);
}

export function isDateNotation({ type, step, order, firstYear, zone, short }: DateNotation): boolean {
  return (
    (type === "date" || type === "time") &&
    (typeof step === "number" ? STEPS.includes(step) : is.oneOf("month", "month-end", "weekday").accepts(step)) &&
    (order === undefined || DATE_ORDERS.includes(order)) &&
    (firstYear === undefined || isFirstYear(firstYear)) &&
    (zone === undefined || isZone(zone)) &&
    is.texts.accepts(short)
  );
}
