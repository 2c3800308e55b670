// A sheet stores a date as a number. Only its format tells the two apart.
import { dateFromSerial, getFormatInfo } from "numfmt";
import type { Archive } from "./archive.js";

/** Gives the text of a stored number. */
export type NumberText = (value: number) => string;

const DAY = 86_400_000;
/** The days from the start of the 1900 system to that of the 1904 system. */
const DAYS_TO_1904 = 1462;

/** What the numbered formats of ECMA-376 show, where that is a date or a time. Those from 27 are East Asian. */
function builtInCode(id: number): string {
  if (id === 22) return "yyyy-mm-dd h";
  if ([18, 19, 20, 21, 32, 33, 45, 47].includes(id)) return "h";
  return (id >= 14 && id <= 17) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58) ? "yyyy-mm-dd" : "General";
}

/** The library's times stop at seconds, so it is asked only for the day. */
function isoText(serial: number): string | undefined {
  const time = Math.round(serial * DAY);
  const days = Math.floor(time / DAY);
  const [year, month, day] = dateFromSerial(days);
  const iso: string | null = new Date(new Date(0).setUTCFullYear(year, month - 1, day) + time - days * DAY).toJSON();
  return iso?.replace(/(\.000)?Z$/, "");
}

function numberText(code: string, is1904: boolean): NumberText {
  if (/^00+$/.test(code))
    return (value) => String(value).replace(/^\d+$/, (digits) => digits.padStart(code.length, "0"));
  const { type } = getFormatInfo(code);
  const isDuration = /\[(h+|m+|s+)\]/i.test(code);
  if (isDuration || !/date|time/.test(type)) return String;
  return (value) => {
    const iso = isoText(is1904 ? value + DAYS_TO_1904 : value);
    if (iso === undefined) return String(value);
    if (type === "time" && value >= 0 && value < 1) return iso.slice("1899-12-31T".length);
    return type === "date" ? iso.replace("T00:00:00", "") : iso;
  };
}

/** One for each cell style. */
export function readNumberFormats(archive: Archive, path: string, is1904: boolean): NumberText[] {
  const codes = new Map<number, string>();
  const ids: number[] = [];
  let section = "";
  archive.visit(path, {
    open(name, attributes) {
      if (name === "numFmts" || name === "cellXfs") section = name;
      else if (name === "xf" && section === "cellXfs") ids.push(Number(attributes().numFmtId ?? 0));
      else if (name === "numFmt" && section === "numFmts")
        codes.set(Number(attributes().numFmtId), attributes().formatCode ?? "");
    },
    close(name) {
      if (name === section) section = "";
    },
  });
  return ids.map((id) => numberText(codes.get(id) ?? builtInCode(id), is1904));
}
