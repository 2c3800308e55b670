import { gzipSync } from "node:zlib";
import { strToU8, zipSync } from "fflate";
import { expect, it } from "vitest";
import { readTable } from "./node/index.js";

const bytes = (start) =>
  Buffer.concat([Buffer.from(start, "latin1"), Buffer.from([2, 0, 0, 0, 0xff]), Buffer.alloc(600)]);
const DOCX =
  '<Types><Override ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/></Types>';
const RELATIONS = '<Relationships><Relationship Type="x/officeDocument" Target="word/document.xml"/></Relationships>';
const zip = (parts) =>
  zipSync(Object.fromEntries(Object.entries(parts).map(([name, text]) => [name, strToU8(text)])), { level: 0 });

it.each([
  [/an SPSS file.*read_spss/, bytes("$FL2@(#) SPSS DATA FILE".padEnd(64))],
  [/an SPSS file/, bytes("$FL3@(#) SPSS DATA FILE".padEnd(64))],
  [/a Stata file.*read_stata/, bytes("<stata_dta><header><release>118</release>")],
  [/a Stata file/, bytes("\x72\x02\x01\x00")],
  [/a SAS file.*read_sas/, bytes(`${"\0".repeat(12)}\xc2\xea\x81\x60\xb3\x14\x11\xcf`)],
  [/a SAS transport file.*read_xpt/, Buffer.from("HEADER RECORD*******LIBRARY HEADER RECORD!!!!!!!".padEnd(800))],
  [/an R object.*readRDS/, gzipSync(bytes("X\n\0\0\0\x03"))],
  [/an R workspace.*load\(/, gzipSync(bytes("RDX3\nX\n"))],
  [/an \.xls workbook/, bytes("\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1")],
  [/an SQLite database/, bytes("SQLite format 3\0")],
  [/packed as \.xz/, bytes("\xfd7zXZ\0")],
  [/a \.jpg picture/, bytes("\xff\xd8\xff\xe0")],
  [/a PDF/, Buffer.from("%PDF-1.4\n1 0 obj\n")],
  [/a web page/, Buffer.from("<!DOCTYPE html>\n<table>")],
  [
    /a \.docx file/,
    zip({
      "[Content_Types].xml": DOCX,
      "_rels/.rels": RELATIONS,
      "word/document.xml": "<d/>",
      "word/_rels/document.xml.rels": "<r/>",
    }),
  ],
  [/an OpenDocument spreadsheet/, zip({ mimetype: "application/vnd.oasis.opendocument.spreadsheet" })],
])("names %s", async (message, file) => {
  await expect(readTable(file)).rejects.toMatchObject({
    code: "unsupported-format",
    message: expect.stringMatching(message),
  });
});

it.each(["BMI,age", "MZ,age", "GIF,age", "<b>,age"])("takes the header %s for no signature", async (header) => {
  expect((await readTable(Buffer.from(`${header}\n1,2\n`))).table.rowCount).toBe(1);
  await expect(readTable(Buffer.from(`${header}\né,2\n`, "latin1"))).rejects.toMatchObject({
    code: "invalid-encoding",
  });
});

it.each(["\ufeffa,b\n1,2\n", "a,b\n1,2\n"])("still asks for the encoding of UTF-16: %j", async (text) => {
  await expect(readTable(Buffer.from(text, "utf16le"))).rejects.toMatchObject({ code: "invalid-encoding" });
});
