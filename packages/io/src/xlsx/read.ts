import { FairError, type Warning } from "@fair/core";
import { foldName, quote, quoteList } from "@fair/core/internal";
import type { Input } from "../bytes.js";
import { findHeader } from "../csv/header.js";
import type { CsvRecord } from "../csv/records.js";
import { RowReader } from "../csv/rows.js";
import { checkWorkbookBytes, SAMPLE_LINES } from "../limits.js";
import type { Piece, ReadOptions } from "../options.js";
import { corruptFileError, seekableOf } from "../typed/binary-input.js";
import { Archive } from "./archive.js";
import { readNumberFormats } from "./number-formats.js";
import { readSharedStrings, readSheet } from "./sheet.js";

interface Sheet {
  readonly name: string;
  readonly path: string;
  readonly isHidden: boolean;
}

/** The parts that a part refers to. The archive itself is the part "". */
function relationsOf(archive: Archive, part: string): { id?: string; type?: string; path: string }[] {
  return archive.elements(part.replace(/[^/]*$/, "_rels/$&.rels"), "Relationship").map(({ attributes }) => ({
    id: attributes.Id,
    type: attributes.Type?.split("/").at(-1),
    path: decodeURIComponent(new URL(attributes.Target ?? "", `file:///${part}`).pathname.slice(1)),
  }));
}

function chooseSheet(sheets: readonly Sheet[], wanted: string | undefined): { sheet: Sheet; warnings: Warning[] } {
  const fits = sheets.filter(({ name, isHidden }) =>
    wanted === undefined ? !isHidden : foldName(name) === foldName(wanted),
  );
  const [sheet, ...others] = fits;
  if (!sheet) {
    const message = `The workbook has no ${wanted === undefined ? "visible sheet" : `sheet ${quote(wanted)}`}. Set sheet (--sheet) to one of ${quoteList(sheets.map(({ name }) => name))}.`;
    throw new FairError("unknown-sheet", message);
  }
  const message = `Read the first sheet, ${quote(sheet.name)}. Set sheet (--sheet) to read another: ${quoteList(others.map(({ name }) => name))}.`;
  return { sheet, warnings: others.length > 0 ? [{ code: "several-sheets", message }] : [] };
}

function readRecords(archive: Archive, wanted: string | undefined): { records: CsvRecord[]; warnings: Warning[] } {
  const book = relationsOf(archive, "").find(({ type }) => type === "officeDocument")?.path;
  if (!book?.endsWith(".xml")) throw new Error("it holds no workbook in XML");
  const parts = relationsOf(archive, book);
  const elements = archive.elements(book, "sheet", "workbookPr");
  const sheets = elements.flatMap(({ attributes: { name = "", id, state = "visible" } }) => {
    const path = parts.find((part) => part.id === id && part.type === "worksheet")?.path;
    return path ? [{ name, path, isHidden: state !== "visible" }] : [];
  });
  if (sheets.length === 0) throw new Error("it has no sheet");
  const { sheet, warnings } = chooseSheet(sheets, wanted);
  const is1904 = elements.some(({ attributes }) => attributes.date1904 === "1" || attributes.date1904 === "true");
  const [strings, styles] = ["sharedStrings", "styles"].map((type) => parts.find((part) => part.type === type)?.path);
  const formats = styles ? readNumberFormats(archive, styles, is1904) : [];
  const records = readSheet(archive, sheet.path, strings ? readSharedStrings(archive, strings) : [], formats);
  if (records.length > 0) return { records, warnings };
  const message = `The sheet ${quote(sheet.name)} is empty. Set sheet (--sheet) to one that is not: the workbook has ${quoteList(sheets.map(({ name }) => name))}.`;
  throw new FairError("empty-data", message);
}

export async function* readWorkbook(input: Input, options: ReadOptions): AsyncGenerator<Piece> {
  try {
    const file = await seekableOf(input, "", checkWorkbookBytes);
    checkWorkbookBytes(file.byteLength);
    const { records, warnings } = readRecords(new Archive(new Uint8Array(await file.slice(0))), options.sheet);
    const sample = records.filter(({ line }) => line >= (options.headerLine ?? 1)).slice(0, SAMPLE_LINES);
    const header = findHeader(sample, options);
    const rows = new RowReader(header);
    yield { ...rows.read(records), warnings: [...warnings, ...header.warnings, ...rows.warnings()] };
  } catch (error) {
    throw corruptFileError(error, ".xlsx");
  }
}
