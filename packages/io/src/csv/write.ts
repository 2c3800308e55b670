import type { Table, TableColumn } from "@fair/core";
import { cellNumber } from "@fair/core/internal";
import { alignColumns } from "../columns.js";
import { plainText } from "../json/stringify.js";
import type { Encoder, WriteOptions } from "../options.js";

const ROWS_PER_BLOCK = 2048;
const FORMULA = /^(\s*[=+\-@＝＋－＠]|[\t\r])/;

function cellWriter(delimiter: string, escapeFormulas: boolean): (cell: unknown) => string {
  // A leading space is quoted so that no reader takes it for layout.
  const needsQuotes = new RegExp(`["\r\n${delimiter}]|^[ \ufeff]`);
  return (cell) => {
    if (typeof cell === "number") return String(cell);
    let text = typeof cell === "string" ? cell : plainText(cell);
    if (escapeFormulas && FORMULA.test(text) && Number.isNaN(cellNumber(text))) text = `'${text}`;
    return needsQuotes.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  };
}

export function csvEncoder(delimiter: string, { escapeFormulas = false }: WriteOptions): Encoder {
  const writeCell = cellWriter(delimiter, escapeFormulas);
  const utf8 = new TextEncoder();
  const writeRows = (columns: readonly Pick<TableColumn, "cells">[], start: number, end: number): Uint8Array => {
    let block = "";
    for (let row = start; row < end; row++) {
      let line = columns.length > 0 ? writeCell(columns[0].cells[row]) : "";
      for (let column = 1; column < columns.length; column++) line += delimiter + writeCell(columns[column].cells[row]);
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
  };
}
