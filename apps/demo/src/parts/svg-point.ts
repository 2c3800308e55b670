import type { Point } from "@fair/plot";

/** Where a pointer is, in the units of an SVG's viewBox. */
export function svgPoint(svg: SVGSVGElement, { clientX, clientY }: { clientX: number; clientY: number }): Point {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM()?.inverse());
  return { x, y };
}
