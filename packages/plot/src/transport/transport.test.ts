import { createRandom } from "@fair/core";
import { expect, test } from "vitest";
import { closeTo } from "../../testing/close-to.js";
import { horizontalAxis, numbersIn, readSvg, textsOf } from "../../testing/read-svg.js";
import { AFTER, GRAY } from "../drawing/palette.js";
import { plotTransport, prepareTransport } from "../index.js";

const random = createRandom(1);
const cloud = (x, y) => Array.from({ length: 20_000 }, () => [x + random.normal(), y + random.normal()]);
const clouds = { source: cloud(-1, -1), target: cloud(2, 1), transported: cloud(2, 1) };
const figure = prepareTransport(clouds, { x: "a", y: "b", score: (x, y) => x + 2 * y });

/** The points of each curve that `isWanted`, in the data's units. */
function curves(svg, isWanted) {
  return readSvg(svg)
    .filter(isWanted)
    .map(({ attributes: { d, points }, offset }) => {
      const numbers = numbersIn(d ?? points);
      return numbers.flatMap((x, i) =>
        i % 2 ? [] : figure.toData({ x: x + offset[0], y: numbers[i + 1] + offset[1] }),
      );
    });
}

test("a standard normal cloud's contours are circles that hold 90% and 50% of it", () => {
  const contours = curves(figure.draw(), ({ tag, style }) => tag === "path" && style.stroke === AFTER).slice(1);
  expect(contours).toHaveLength(2);
  for (const [i, share] of [0.9, 0.5].entries()) {
    const radius = Math.sqrt(-2 * Math.log(1 - share));
    for (const { x, y } of contours[i]) expect(Math.abs(Math.hypot(x - 2, y - 1) - radius)).toBeLessThan(0.15);
  }
});

test("the score is constant along each level curve", () => {
  const isLevel = ({ tag, style }) => tag === "path" && style.stroke === GRAY && style["stroke-width"] === "0.7";
  const inner = curves(figure.draw(), isLevel)
    .map((points) => points.filter(({ x, y }) => Math.abs(x) < 3 && Math.abs(y) < 3).map(({ x, y }) => x + 2 * y))
    .filter((scores) => scores.length > 0);
  expect(inner.map(([score]) => score)).toEqual(closeTo([-5, 0, 5], 1));
  for (const scores of inner) expect(scores).toEqual(scores.map(() => expect.closeTo(Math.round(scores[0]), 1)));
});

test("a path is drawn at its points, with its scores, and pixels convert both ways", () => {
  const points = [
    { x: -2, y: -1, score: 0.182 },
    { x: -2, y: -1, score: 0.076 },
    { x: 0.75, y: 2.2, score: 0.616 },
  ];
  const svg = figure.draw([{ label: "path", points }]);
  const [line] = curves(svg, ({ tag }) => tag === "polyline");
  expect(line.flatMap(({ x, y }) => [x, y])).toEqual(closeTo([-2, -1, -2, -1, 0.75, 2.2]));
  expect(textsOf(svg)).toEqual(expect.arrayContaining(["0.182 → 0.076", "0.616"]));
  expect(horizontalAxis(svg)(figure.toPixel(points[2]).x)).toBeCloseTo(0.75, 2);
  expect(textsOf(figure.draw([{ label: "far", points: [{ x: 99, y: 0 }] }])).join()).toContain("beyond the axes");
});

test("bad clouds, scores and paths are named", () => {
  const few = { source: [{ a: 1, b: 2 }], target: [{ a: 2, b: 3 }] };
  expect(() => plotTransport(few, { x: "a", y: "c" })).toThrow(/"c"/);
  expect(() => plotTransport({ ...few, source: [] }, { x: "a", y: "b" })).toThrow(/source has no row/);
  expect(() => plotTransport(few, { x: "a", y: "b", score: () => Number.NaN })).toThrow(/finite number/);
  expect(() => figure.draw([{ label: "p", points: [{ x: 1 }] }])).toThrow(/points \{ x, y \}/);
});
