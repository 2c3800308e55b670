// A sheet stores a date as a number. Only its format tells the two apart.
import type { Archive } from "./archive.js";

/** Gives the text of a stored number. */
export type NumberText = (value: number) => string;

const DAY = 86_400_000;

/** What the numbered formats of ECMA-376 show, where that is a date or a time. Those from 27 are East Asian. */
function builtInCode(id: number): string {
  if (id === 22) return "ymd h";
  if ([18, 19, 20, 21, 32, 33, 45, 47].includes(id)) return "h";
  return (id >= 14 && id <= 17) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58) ? "ymd" : "";
}

function isoText(serial: number, is1904: boolean): string | undefined {
  // Excel counts a 29 February 1900, which never was.
  const start = is1904 ? "1904-01-01" : serial < 60 ? "1899-12-31" : "1899-12-30";
  const iso: string | null = new Date(Date.parse(start) + Math.round(serial * DAY)).toJSON();
  return iso?.replace(/(\.000)?Z$/, "");
}

function numberText(code: string, is1904: boolean): NumberText {
  if (/^00+$/.test(code))
    return (value) => String(value).replace(/^\d+$/, (digits) => digits.padStart(code.length, "0"));
  const symbols = code.replace(/"[^"]*"|[\\_*].|\[[^\][]*\]/g, "");
  const hasTime = /[hs]/i.test(symbols);
  const hasDate = /[yd]/i.test(symbols) || (!hasTime && /m/i.test(symbols));
  const isDuration = /\[(h+|m+|s+)\]/i.test(code);
  if (isDuration || !(hasDate || hasTime)) return String;
  return (value) => {
    const iso = isoText(value, is1904);
    if (iso === undefined) return String(value);
    if (!hasDate && value >= 0 && value < 1) return iso.slice("1899-12-31T".length);
    return hasTime ? iso : iso.replace("T00:00:00", "");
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
