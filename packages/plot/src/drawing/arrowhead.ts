import { type Markup, markup } from "./markup.js";

/** A position in a figure. */
export interface Point {
  /** Horizontal position. */
  readonly x: number;
  /** Vertical position. */
  readonly y: number;
}

/** A triangle with its tip at `tip`, pointing away from `tail`. SVG's own markers would need ids. */
export function arrowhead(tail: Point, tip: Point, color: string, length: number = 8): Markup {
  const angle = Math.atan2(tip.y - tail.y, tip.x - tail.x);
  const corner = (turn: number): Markup =>
    markup`${tip.x - length * Math.cos(angle + turn)} ${tip.y - length * Math.sin(angle + turn)}`;
  return markup`<path d="M${tip.x} ${tip.y}L${corner(0.42)}L${corner(-0.42)}z" fill="${color}"/>`;
}
