import { expect, test } from "vitest";
import { toNumbers } from "./encode.js";
import { inferSchema } from "./infer.js";

const times = (count, ...cells) => Array.from({ length: count }, () => cells).flat();
const upTo = (count, step = 1, first = 0) => Array.from({ length: count }, (_, i) => first + i * step);

test.each([
  [["999999"], [...upTo(40, 1000, 9000), 999_999]],
  [
    ["997", "999"],
    [...upTo(60, 1, 18), 997, 999],
  ],
  [
    ["-8", "-9"],
    [...upTo(30), ...times(4, -8, -9)],
  ],
  [["-1"], [...upTo(30, 100), ...times(5, -1)]],
  [["-999"], [...upTo(30, 0.5, -5), -999]],
  [["9"], times(6, 1, 2, 9)],
  [["Exempt"], [...upTo(30, 0.1), ...times(5, "Exempt")]],
  [["<0.5"], [...upTo(300, 0.1, 0.5), ...times(5, "<0.5")]],
  [
    ["$999,999", "n/k"],
    [...upTo(30, 1, 10).map((k) => `$${k},000`), "$999,999", ...times(5, "n/k")],
  ],
  [["9999-12-31"], [...upTo(9, 1, 1).map((day) => `2020-01-0${day}`), "9999-12-31"]],
])("%j stand for no value", (states, x) => {
  const schema = inferSchema({ x }, "x");
  expect(schema.states).toEqual(states);
  expect([...toNumbers({ x }, schema)].map(Number.isNaN)).toEqual(x.map((cell) => states.includes(String(cell))));
});

test.each([
  ["a top code", [...upTo(40, 1000), ...times(9, 99_999)]],
  ["the end of a scale", times(5, ...upTo(100))],
  ["a scale about zero", times(9, -2, -1, 0, 1, 2, 3)],
  ["a thin tail below zero", [-1, ...times(5, ...upTo(20))]],
  ["a loss among profits", [-300, ...upTo(30, 100)]],
  ["one large family", [...times(9, 0, 1, 2), 9]],
])("%s is an amount", (_, x) => expect(inferSchema({ x }, "x").states).toBeUndefined());

test("declared states hold in any spelling, and are no levels", () => {
  const x = ["1", "2", "5.0", "unknown", "."];
  expect([...toNumbers({ x }, inferSchema({ x }, "x", { na: [5, "Unknown"] }))]).toEqual([
    1,
    2,
    Number.NaN,
    Number.NaN,
    Number.NaN,
  ]);
  expect(inferSchema({ x }, "x", { kind: "nominal", na: ["unknown"] }).levels).toEqual(["1", "2", "5"]);
});

test.each([
  [["<20%", "20%-<30%", "30%-<36%", "36", "37", "50%-60%", ">60%"]],
  [["Under 18", "18 to 24", "25–34", "35 or more"]],
  [["0", "1", "2", "3+"]],
  [["1-5", "6-10", "11-15"]],
  [["< 1 year", "1 year", "2 years", "10+ years"]],
  [["Less than $5,000", "$5,000 to $9,999", "$10,000 and over"]],
  [["up to 900", "1-20k", "20-100k", "100k+"]],
])("%j are in order", (levels) => {
  expect(inferSchema({ x: levels.toSorted().reverse() }, "x")).toEqual({ name: "x", kind: "ordinal", levels });
});

test.each([
  [["11-1021", "11-2011", "13-1011"]],
  [["Zone 1", "Zone 2", "Zone 3"]],
  [["6 months", "1-2 years", "9 years"]],
])("%j are no ranges", (x) => expect(inferSchema({ x }, "x").kind).toBe("nominal"));
