import { FairError, isFairError, type Warning } from "@fair/core";
import { foldName, quote, quoteList } from "@fair/core/internal";
import type { Input } from "../bytes.js";
import { findHeader } from "../csv/header.js";
import { RowReader } from "../csv/rows.js";
import { checkWorkbookBytes, SAMPLE_LINES } from "../limits.js";
import type { Piece, ReadOptions } from "../options.js";
import { corruptFileError, seekableOf } from "../typed/binary-input.js";
import { Archive } from "./archive.js";
import { readNumberFormats } from "./number-formats.js";
import { type Book, fillMerged, readSharedStrings, readSheet, type Sheet } from "./sheet.js";

interface SheetEntry {
  readonly name: string;
  readonly path: string;
  readonly isHidden: boolean;
}

interface Workbook {
  readonly sheets: readonly SheetEntry[];
  read(sheet: SheetEntry): Sheet;
}

/** The parts that a part refers to. The archive itself is the part "". */
function relationsOf(archive: Archive, part: string): { id?: string; type?: string; path: string }[] {
  return archive.elements(part.replace(/[^/]*$/, "_rels/$&.rels"), "Relationship").map(({ attributes }) => ({
    id: attributes.Id,
    type: attributes.Type?.split("/").at(-1),
    path: decodeURIComponent(new URL(attributes.Target ?? "", `file:///${part}`).pathname.slice(1)),
  }));
}

/** A cover or a page of notes has no two rows with two cells each. */
function holdsTable({ records }: Sheet): boolean {
  return records.filter(({ cells }) => cells.filter(Boolean).length > 1).length > 1;
}

function chooseSheet(
  { sheets, read }: Workbook,
  wanted: string | undefined,
): { sheet: Sheet; name: string; warnings: Warning[] } {
  const fits = sheets.filter(({ name, isHidden }) =>
    wanted === undefined ? !isHidden : foldName(name) === foldName(wanted),
  );
  if (fits.length === 0) {
    const message = `The workbook has no ${wanted === undefined ? "visible sheet" : `sheet ${quote(wanted)}`}. Set sheet (--sheet) to one of ${quoteList(sheets.map(({ name }) => name))}.`;
    throw new FairError("unknown-sheet", message);
  }
  let [entry, sheet] = [fits[0], read(fits[0])];
  for (const later of fits.slice(1)) {
    if (holdsTable(sheet)) break;
    const next = read(later);
    if (holdsTable(next)) [entry, sheet] = [later, next];
  }
  const others = fits.filter((other) => other !== entry).map(({ name }) => name);
  const message = `Read the sheet ${quote(entry.name)}. Set sheet (--sheet) to read another: ${quoteList(others)}.`;
  return { sheet, name: entry.name, warnings: others.length > 0 ? [{ code: "several-sheets", message }] : [] };
}

function openBook(archive: Archive): Workbook {
  const main = relationsOf(archive, "").find(({ type }) => type === "officeDocument")?.path;
  if (!main?.endsWith(".xml")) throw new Error("it holds no workbook in XML");
  const parts = relationsOf(archive, main);
  const elements = archive.elements(main, "sheet", "workbookPr", "calcPr");
  const sheets = elements.flatMap(({ attributes: { name = "", id, state = "visible" } }) => {
    const path = parts.find((part) => part.id === id && part.type === "worksheet")?.path;
    return path ? [{ name, path, isHidden: state !== "visible" }] : [];
  });
  if (sheets.length === 0) throw new Error("it has no sheet");
  const isSet = (key: string): boolean => elements.some(({ attributes }) => /^(1|true)$/.test(attributes[key] ?? ""));
  const [strings, styles] = ["sharedStrings", "styles"].map((type) => parts.find((part) => part.type === type)?.path);
  let book: Book | undefined;
  const read = ({ path }: SheetEntry): Sheet => {
    book ??= {
      strings: strings ? readSharedStrings(archive, strings) : [],
      formats: styles ? readNumberFormats(archive, styles, isSet("date1904")) : [],
      asksToCalculate: isSet("fullCalcOnLoad"),
    };
    return readSheet(archive, path, book);
  };
  return { sheets, read };
}

/** Any zip archive comes here, so one that is no workbook is named for what it is. */
async function inArchive<Result>(input: Input, read: (archive: Archive) => Result): Promise<Result> {
  const file = await seekableOf(input, "", checkWorkbookBytes);
  checkWorkbookBytes(file.byteLength);
  const bytes = new Uint8Array(await file.slice(0));
  try {
    return read(new Archive(bytes));
  } catch (error) {
    const isOther = /no (part _rels|workbook in XML|sheet$)/.test((error as Error).message) && !isFairError(error);
    const other = isOther && (await (await import("../other-formats.js")).otherFormatError(bytes));
    throw other || corruptFileError(error, ".xlsx");
  }
}

/** A title or a row of totals may hold such a formula, as no value is taken from there. */
function checkCalculated({ uncalculated }: Sheet, lines: readonly number[]): void {
  const line = lines.find((line) => uncalculated.has(line));
  if (line === undefined) return;
  const message = `The formula in ${uncalculated.get(line)} was saved without being calculated, as programs other than spreadsheets save them. Open the workbook in a spreadsheet, recalculate it (Ctrl+Shift+F9 in LibreOffice), and save it again.`;
  throw new FairError("invalid-cell", message);
}

function readTableIn(archive: Archive, options: ReadOptions): Piece {
  const workbook = openBook(archive);
  const { sheet, name, warnings } = chooseSheet(workbook, options.sheet);
  const { records } = sheet;
  if (records.length === 0) {
    const message = `The sheet ${quote(name)} is empty. Set sheet (--sheet) to one that is not: the workbook has ${quoteList(workbook.sheets.map((other) => other.name))}.`;
    throw new FairError("empty-data", message);
  }
  const sample = records.filter(({ line }) => line >= (options.headerLine ?? 1)).slice(0, SAMPLE_LINES);
  const header = findHeader(sample, options);
  fillMerged(sheet, header.lastLine);
  const rows = new RowReader(header);
  const piece = rows.read(records);
  checkCalculated(sheet, [header.record?.line ?? 0, ...Array.from(piece.table.lines ?? [])]);
  return { ...piece, warnings: [...warnings, ...header.warnings, ...rows.warnings()] };
}

export async function* readWorkbook(input: Input, options: ReadOptions): AsyncGenerator<Piece> {
  yield await inArchive(input, (archive) => readTableIn(archive, options));
}

export function listSheets(input: Input): Promise<string[]> {
  return inArchive(input, (archive) => openBook(archive).sheets.map(({ name }) => name));
}
