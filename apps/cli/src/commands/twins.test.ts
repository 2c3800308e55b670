import { expect, test } from "vitest";
import { FIT, fair, inScratchFolder, json, output, people, ROLES, rowsOf, write } from "../../testing/workspace.js";

inScratchFolder();

test("a twin is the row that adapt writes", async () => {
  const adapted = await rowsOf(Buffer.from(await output(`adapt ${FIT}`)));
  const text = await output(`twins ${FIT} --ids 07 --columns x`);
  expect(text).toContain("Row 7, ID 07 (b)");
  expect(text).toMatch(new RegExp(`x +${(await rowsOf("people.csv"))[7].x} +${adapted[7].x} `));
});

test("by default it shows the first people who move", async () => {
  expect((await json(`twins ${FIT}`)).twins.map(({ row }) => row)).toEqual([1, 3, 5, 7, 9]);
});

test("with a model it shows the twin that apply serves, which a refit on these rows would not", async () => {
  await output(`adapt ${FIT} --save m.fair --json`);
  write("later.csv", people(60, 2));
  const served = await rowsOf(Buffer.from(await output("apply m.fair later.csv --draw-seed 3")));
  const { twins, baseline } = await json("twins later.csv --model m.fair --draw-seed 3 --columns x,job");
  expect([baseline, twins.map(({ row }) => row)]).toEqual(["a", [1, 3, 5, 7, 9]]);
  for (const { row, variables } of twins) for (const { name, twin } of variables) expect(twin).toBe(served[row][name]);
  const refitted = await json(`twins later.csv ${ROLES} --learner linear --columns x,job`);
  expect(refitted.twins).not.toEqual(twins);
  expect((await fair("twins later.csv --model m.fair --resolving x")).err).toContain("--resolving belongs to a fit");
});

test("a config file with a graph and a model still fits", async () => {
  write("both.json", '{ "model": "absent.fair" }');
  expect(await json(`twins ${FIT} --config both.json`)).toEqual(await json(`twins ${FIT}`));
});
