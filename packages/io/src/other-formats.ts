// Names a file that is no table of ours by its signature, and says how to get one.
import { FairError } from "@fair/core";
import { type Detector, FileTypeParser } from "file-type/core";

const viaPandas = (read: string): string =>
  `Convert it with: python -c "import pandas; pandas.${read}.to_csv('data.csv', index=False)"`;
const viaR = (read: string): string =>
  `Convert it with: Rscript -e "write.csv(${read}, 'data.csv', row.names = FALSE)"`;
const SAVE_AS = "Save it as .xlsx or CSV.";

/** What each is, and its remedy, by the library's extension. */
const KNOWN: Readonly<Record<string, readonly [what: string, remedy: string]>> = {
  // The readers of pandas put labels in place of codes, and blanks in place of declared missing values.
  sav: ["an SPSS file", `${viaPandas("read_spss('data.sav')")} (it needs pyreadstat)`],
  dta: ["a Stata file", viaPandas("read_stata('data.dta')")],
  sas7bdat: ["a SAS file", viaR("haven::read_sas('data.sas7bdat')")],
  xpt: ["a SAS transport file", viaR("haven::read_xpt('data.xpt')")],
  rds: ["an R object (.rds)", viaR("readRDS('data.rds')")],
  rdata: ["an R workspace (.RData)", viaR("get(load('data.RData')[1])")],
  sqlite: ["an SQLite database", 'Export a table with: sqlite3 -header -csv data.db "select * from people" > data.csv'],
  cfb: [
    "an .xls workbook, one with a password, or another older Office file",
    "Save it as .xlsx without a password, or as CSV.",
  ],
  ods: ["an OpenDocument spreadsheet", SAVE_AS],
  xml: ["XML", SAVE_AS],
  html: ["a web page", "If it shows a table, open it in a spreadsheet, and save it as .xlsx or CSV."],
  gz: ["gzipped", 'Unpack it, or read it with "@fair/io/node".'],
  zip: ["a zip archive, but no .xlsx workbook", "Unpack it, or save it as .xlsx or CSV."],
  pdf: ["a PDF, and not a table", "Get the table as CSV from the program that made it."],
};
const ARCHIVES = ["7z", "bz2", "lz4", "rar", "tar", "tar.gz", "xz", "zst"];

/** The library knows SPSS, but not its neighbours. Each pattern is of the first bytes, one character each. */
// biome-ignore-start lint/suspicious/noControlCharactersInRegex: these are bytes
const SIGNATURES = Object.entries({
  dta: /^(<stata_dta>|[\x66-\x73][\x01\x02]\x01\x00)/,
  sas7bdat: /^\0{12}\xc2\xea\x81\x60\xb3\x14\x11\xcf/,
  xpt: /^HEADER RECORD\*{7}LIB/,
  rds: /^X\n\0\0\0[\x02\x03]/,
  rdata: /^RD[XB][23]\n/,
  html: /^\s*<(!doctype html|html|table)[\s>]/i,
});
// biome-ignore-end lint/suspicious/noControlCharactersInRegex: these are bytes

const neighbors: Detector = {
  id: "neighbors",
  async detect(tokenizer) {
    const bytes = new Uint8Array(32);
    await tokenizer.peekBuffer(bytes, { mayBeLess: true });
    const [ext] = SIGNATURES.find(([, signature]) => signature.test(String.fromCharCode(...bytes))) ?? [];
    return ext === undefined ? undefined : { ext, mime: "application/octet-stream" };
  },
};

function describe(ext: string, mime: string): readonly [what: string, remedy: string] {
  if (ARCHIVES.includes(ext)) {
    const remedy = ext === "xz" || ext === "bz2" ? ` If it is an .rds or .RData file, write it as CSV from R.` : "";
    return [`packed as .${ext}`, `Unpack it first.${remedy}`];
  }
  const kind = mime.startsWith("image/") ? "picture" : "file";
  return KNOWN[ext] ?? [`a .${ext} ${kind}, and not a table`, KNOWN.pdf[1]];
}

/** The error for a file of a known format, from its first bytes or, for an archive, all of them. */
export async function otherFormatError(bytes: Uint8Array): Promise<FairError | undefined> {
  // What is cut short or damaged has no name here, and the reader says what is wrong with it.
  const found = await new FileTypeParser({ customDetectors: [neighbors] }).fromBuffer(bytes).catch(() => undefined);
  if (!found) return undefined;
  const [what, remedy] = describe(found.ext, found.mime);
  return new FairError("unsupported-format", `The data is ${what}. ${remedy}`);
}
