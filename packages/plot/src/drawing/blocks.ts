// A figure is blocks of known height, stacked or set in a grid.
import { type Content, type Markup, markup } from "./markup.js";
import { MUTED } from "./palette.js";
import { FONT_SIZE, type TextStyle, textAt, wrap } from "./text.js";

export interface Block {
  readonly content: Content;
  readonly height: number;
}

const GRID_GAP = 22;

export function placed(x: number, y: number, content: Content): Markup {
  return markup`<g transform="translate(${x} ${y})">${content}</g>`;
}

export function stack(blocks: readonly (Block | false | undefined)[], gap: number = 0): Block {
  let top = 0;
  const content = blocks.map((block) => {
    if (!block || block.height === 0) return false;
    const moved = top === 0 ? block.content : placed(0, top, block.content);
    top += block.height + gap;
    return moved;
  });
  return { content, height: Math.max(0, top - gap) };
}

export function paragraph(text: string, width: number, style: TextStyle = {}, mostLines?: number): Block {
  const leading = (style.size ?? FONT_SIZE) * 1.3;
  const lines = text ? wrap(text, width, style, mostLines) : [];
  return {
    content: lines.map((line, index) => textAt(0, (index + 0.5) * leading, line, style)),
    height: lines.length * leading,
  };
}

export function note(text: string, width: number): Block {
  return paragraph(text, width, { size: 11, color: MUTED });
}

/** One of a figure's small multiples. */
export interface Cell {
  readonly title: string;
  readonly caption: string;
  readonly draw: (width: number) => Block;
}

/** As many columns as fit. Drawings in a row start level, whatever the length of the captions above them. */
export function grid(cells: readonly Cell[], width: number, narrowest: number = 270): Block {
  const columns = Math.max(1, Math.min(cells.length, Math.floor((width + GRID_GAP) / (narrowest + GRID_GAP))));
  const cellWidth = (width + GRID_GAP) / columns - GRID_GAP;
  const rows = Array.from({ length: Math.ceil(cells.length / columns) }, (_, row): Block => {
    const members = cells.slice(row * columns, (row + 1) * columns);
    const heads = members.map(({ title, caption }) =>
      stack([paragraph(title, cellWidth, { bold: true }, 3), note(caption, cellWidth)]),
    );
    const headHeight = Math.max(...heads.map((head) => head.height));
    const blocks = members.map((cell, i) => stack([{ ...heads[i], height: headHeight }, cell.draw(cellWidth)], 4));
    return {
      content: blocks.map((block, column) => placed(column * (cellWidth + GRID_GAP), 0, block.content)),
      height: Math.max(...blocks.map((block) => block.height)),
    };
  });
  return stack(rows, 16);
}
