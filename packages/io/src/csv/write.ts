import type { Table, TableColumn, Warning } from "@fair/core";
import { plural, quote } from "@fair/core/internal";
import { alignColumns } from "../columns.js";
import { plainText } from "../json/stringify.js";
import type { Encoder, WriteOptions } from "../options.js";
import { needsEscape } from "./formulas.js";

const ROWS_PER_BLOCK = 2048;

function escapeWarning(column: string, count: number): Warning {
  const message = `Put an apostrophe before ${plural(count, "cell")} of ${quote(column)} that a spreadsheet would run as a formula. Fair removes it on reading. Set escapeFormulas to false (--no-escape-formulas) for another program that does not.`;
  return { code: "escaped-formulas", message, column, count };
}

export function csvEncoder(delimiter: string, { escapeFormulas = true }: WriteOptions): Encoder {
  // A leading space is quoted so that no reader takes it for layout.
  const needsQuotes = new RegExp(`["\r\n${delimiter}]|^[ \ufeff]`);
  /** For each column, the cells that were escaped. */
  const escaped: number[] = [];
  const writeCell = (cell: unknown, column: number): string => {
    if (typeof cell === "number") return String(cell);
    let text = typeof cell === "string" ? cell : plainText(cell);
    if (escapeFormulas && needsEscape(text)) {
      text = `'${text}`;
      escaped[column] = (escaped[column] ?? 0) + 1;
    }
    return needsQuotes.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  };
  const utf8 = new TextEncoder();
  const writeRows = (columns: readonly Pick<TableColumn, "cells">[], start: number, end: number): Uint8Array => {
    let block = "";
    for (let row = start; row < end; row++) {
      let line = columns.length > 0 ? writeCell(columns[0].cells[row], 0) : "";
      for (let column = 1; column < columns.length; column++)
        line += delimiter + writeCell(columns[column].cells[row], column);
      // The quotes tell a row of missing values from a blank line.
      block += line.length < columns.length ? `""${line}\n` : `${line}\n`;
    }
    return utf8.encode(block);
  };
  let names: string[] = [];
  return {
    *write(table: Table): Generator<Uint8Array> {
      if (names.length === 0) {
        names = table.columns.map(({ name }) => name);
        const header = table.columns.map(({ name, repeats }) => ({ cells: [repeats ?? name] }));
        if (names.length > 0) yield writeRows(header, 0, 1);
      }
      const columns = alignColumns(table, names);
      for (let row = 0; row < table.rowCount; row += ROWS_PER_BLOCK) {
        yield writeRows(columns, row, Math.min(table.rowCount, row + ROWS_PER_BLOCK));
      }
    },
    end: () => [],
    get warnings(): Warning[] {
      return escaped.flatMap((count, column) => escapeWarning(names[column], count));
    },
  };
}
