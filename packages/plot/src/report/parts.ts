// The pieces that sections are written with.

import type { Warning } from "@fair/core";
import { warningTexts } from "@fair/core/internal";
import type { FigureOptions } from "../drawing/figure.js";
import { type Content, type Markup, markup } from "../drawing/markup.js";
import { formatCount } from "../drawing/numbers.js";

export interface Section {
  readonly id: string;
  readonly title: string;
  readonly body: Content;
}

export interface TableColumn<Item> {
  readonly head: string;
  /** A column in which no item has a cell is left out. */
  readonly cell: (item: Item) => Content;
  readonly numeric?: boolean;
}

const MOST_TABLE_ROWS = 200;
const MOST_NAMES = 30;
const WIDTHS = { wide: 748, narrow: 340 };

export function table<Item>(items: readonly Item[], allColumns: readonly TableColumn<Item>[]): Content {
  if (items.length === 0) return false;
  const shown = items.slice(0, MOST_TABLE_ROWS);
  const columns = allColumns.filter(({ cell }) => shown.some((item) => cell(item) !== undefined));
  const style = ({ numeric }: TableColumn<Item>): Content => numeric && markup` class="number"`;
  const heads = columns.map((column) => markup`<th scope="col"${style(column)}>${column.head}</th>`);
  const rows = shown.map(
    (item) => markup`<tr>${columns.map((c) => markup`<td${style(c)}>${c.cell(item) ?? "–"}</td>`)}</tr>`,
  );
  return [
    markup`<div class="table"><table><thead><tr>${heads}</tr></thead><tbody>${rows}</tbody></table></div>`,
    items.length > shown.length && aside(`The first ${shown.length} of ${formatCount(items.length)} rows are shown.`),
  ];
}

export function responsive(draw: (options: FigureOptions & { width: number }) => string): Markup {
  const versions = Object.entries(WIDTHS).map(
    ([name, width]) => markup`<div class="${name}">${{ source: draw({ width }) }}</div>`,
  );
  return markup`<figure>${versions}</figure>`;
}

export function name(text: string): Markup {
  return markup`<b>${text}</b>`;
}

/** "a, b and c". */
export function listed(items: readonly Content[]): Content {
  const rest = items.length - MOST_NAMES;
  const shown = rest > 1 ? [...items.slice(0, MOST_NAMES), `${formatCount(rest)} more`] : items;
  return shown.map((item, i) => [i === 0 ? "" : i === shown.length - 1 ? " and " : ", ", item]);
}

export function names(texts: readonly string[]): Content {
  return listed(texts.map(name));
}

export function counted(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function bullets(items: readonly Content[]): Content {
  const present = items.filter(Boolean);
  return present.length > 0 && markup`<ul>${present.map((item) => markup`<li>${item}</li>`)}</ul>`;
}

export function warningBox(warnings: readonly Warning[]): Content {
  return warnings.length > 0 && markup`<div class="finding caution">${bullets(warningTexts(warnings))}</div>`;
}

/** A paragraph that is printed on the same page as what follows it. */
export function lead(content: Content): Markup {
  return markup`<p class="lead">${content}</p>`;
}

export function aside(content: Content): Markup {
  return markup`<p class="aside">${content}</p>`;
}

export function optional<Value>(value: Value | undefined, write: (value: Value) => Content): Content {
  return value === undefined || value === null ? undefined : write(value);
}
