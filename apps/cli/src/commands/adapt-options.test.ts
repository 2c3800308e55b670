// Flags that change where twins go, each against an answer worked out from the input.
import { expect, test } from "vitest";
import { FIT, fair, inScratchFolder, json, output, rowsOf, write } from "../../testing/workspace.js";

inScratchFolder();

const twinsOf = async (line) => rowsOf(Buffer.from(await output(line)));
const meanOf = (rows, name) => rows.reduce((sum, row) => sum + Number(row[name]), 0) / rows.length;
const inGroup = (rows, group) => rows.filter((_, i) => i % 2 === Number(group === "b"));

test("--strength closes its share of the gap, when fitting and when applying", async () => {
  const [{ before, after }] = (await json(`adapt ${FIT} --strength 0.5 --save half.fair`)).gaps;
  expect(after / before).toBeCloseTo(0.5, 1);
  const observed = await rowsOf("people.csv");
  const none = await twinsOf("apply half.fair people.csv --adapt-outcome --strength 0");
  expect(none.map(({ x, y }) => [+x, +y])).toEqual(observed.map(({ x, y }) => [+x, +y]));
  const full = await twinsOf("apply half.fair people.csv --adapt-outcome --strength 1");
  expect(Math.abs(meanOf(inGroup(full, "a"), "y") - meanOf(inGroup(full, "b"), "y"))).toBeLessThan(0.1);
});

test("--target barycenter brings scores to the common mean, in each group's own order", async () => {
  const observed = await rowsOf("people.csv");
  const twins = await twinsOf("adapt people.csv --order group,y --target barycenter");
  for (const group of ["a", "b"]) {
    const [own, moved] = [inGroup(observed, group), inGroup(twins, group)];
    expect(meanOf(moved, "y")).toBeCloseTo(meanOf(observed, "y"), 1);
    const inOwnOrder = [...own.keys()].sort((i, j) => own[i].y - own[j].y).map((i) => +moved[i].y);
    expect(inOwnOrder).toEqual(inOwnOrder.toSorted((a, b) => a - b));
  }
});

test("--derive recomputes a column from the twin's own values", async () => {
  const rows = (await rowsOf("people.csv")).map(({ group, x, y }) => `${group},${x},${y},${(y - x).toFixed(3)}`);
  write("derived.csv", `group,x,y,rest\n${rows.join("\n")}\n`);
  const twins = await twinsOf(
    "adapt derived.csv --order group,x,y --protected group --baseline a --derive 'rest = y - x'",
  );
  expect(twins.map(({ rest }) => +rest)).toEqual(twins.map(({ x, y }) => expect.closeTo(y - x, 6)));
});

test("--siblings graph warns of a link that the default follows", async () => {
  write("apart.dag", "group -> { x y }");
  const [followed, ignored] = [
    await json(`adapt ${FIT} --graph apart.dag`),
    await json(`adapt ${FIT} --graph apart.dag --siblings graph`),
  ];
  expect([followed.variables.at(-1).siblings, followed.warnings]).toEqual([["x"], []]);
  expect(ignored.variables.at(-1).given).not.toContain("x");
  expect(ignored.warnings.map(({ code }) => code)).toEqual(["siblings-ignored"]);
});

test("among three variables the protected one is not guessed", async () => {
  expect(await fair("adapt people.csv --order job,group,y --target barycenter")).toMatchObject({
    status: 2,
    err: expect.stringContaining("needs --protected"),
  });
});
