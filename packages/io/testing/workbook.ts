import { strToU8, zipSync } from "fflate";

const relations = (...parts) =>
  `<Relationships>${parts.map(([type, target]) => `<Relationship Id="${type}" Type="x/${type}" Target="${target}"/>`).join("")}</Relationships>`;

/** The bytes of a workbook with one sheet, from the XML of its rows. Style 1 is a date and style 2 has five digits. */
export function workbook(rows, { strings = "", properties = "", calculation = "", merged = [] } = {}) {
  const parts = {
    "_rels/.rels": relations(["officeDocument", "xl/workbook.xml"]),
    "xl/_rels/workbook.xml.rels": relations(
      ["worksheet", "one.xml"],
      ["sharedStrings", "/xl/s.xml"],
      ["styles", "styles.xml"],
    ),
    "xl/workbook.xml": `<x:workbook><x:workbookPr ${properties}/><x:sheet name="One" r:id="worksheet"/><x:calcPr ${calculation}/></x:workbook>`,
    "xl/s.xml": `<sst>${strings}</sst>`,
    "xl/styles.xml":
      '<s><numFmts><numFmt numFmtId="164" formatCode="00000"/></numFmts><cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="164"/></cellXfs></s>',
    "xl/one.xml": `<worksheet><sheetData>${rows}</sheetData>${merged.map((range) => `<mergeCell ref="${range}"/>`).join("")}</worksheet>`,
  };
  return zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)])));
}

/** The XML of rows whose cells are text, numbers or dates. */
export function sheetRows(rows) {
  const cell = (value) => {
    if (value instanceof Date) return `<c s="1"><v>${(value - Date.parse("1899-12-30")) / 86_400_000}</v></c>`;
    return typeof value === "number" ? `<c><v>${value}</v></c>` : `<c t="inlineStr"><is><t>${value}</t></is></c>`;
  };
  return rows.map((row) => `<row>${row.map(cell).join("")}</row>`).join("");
}
