import { expect, test } from "vitest";
import { FIT, inScratchFolder, json, output, rowsOf } from "../../testing/workspace.js";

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
