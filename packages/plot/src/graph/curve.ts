import type { Point } from "../drawing/arrowhead.js";
import { markup } from "../drawing/markup.js";

/** A quadratic B-spline from the first point to the last, leaving and arriving along the end segments. */
export function curve(points: readonly Point[]): { points: readonly Point[]; path: string } {
  const last = points.length - 1;
  const bends = points.slice(1, last).map((control, index) => {
    const next = points[index + 2];
    const end = index + 2 === last ? next : { x: (control.x + next.x) / 2, y: (control.y + next.y) / 2 };
    return markup`Q${control.x} ${control.y} ${end.x} ${end.y}`;
  });
  const rest = last > 1 ? bends : markup`L${points[last].x} ${points[last].y}`;
  return { points, path: markup`M${points[0].x} ${points[0].y}${rest}`.source };
}
