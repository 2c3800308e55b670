import { beforeAll, expect, test } from "vitest";
import { FIT, fair, inScratchFolder, json, lines, output, people, write } from "../../testing/workspace.js";

inScratchFolder();
beforeAll(() => output(`adapt ${FIT} --save model.fair`));

test("exits with 0 on fresh rows, and with 1 and the variable when they have changed", async () => {
  expect(await output("drift model.fair", { input: people(600, 2) })).toMatch(/^No drift found in 600 rows/);
  const lowered = people(600, 2).replace(/,b,(\w+),([^,]+),([^,]+)/g, (_, job, x, y) => `,b,${job},${x - 1},${y - 1}`);
  const { status, out } = await fair("drift model.fair -", { input: lowered });
  expect(status).toBe(1);
  expect(out).toContain('A change began in "x", for "b".');
  expect(out).toContain("The twins no longer close every gap.");
});

test("saved states merge into the report of all rows", async () => {
  const [header, ...rows] = lines(people(500, 3));
  write("all.csv", people(500, 3));
  write("first.csv", [header, ...rows.slice(0, 200)].join("\n"));
  write("second.csv", [header, ...rows.slice(200)].join("\n"));
  await output("drift model.fair first.csv --save-state first.json");
  await output("drift model.fair second.csv --save-state second.json");
  const { checks } = await json("drift model.fair all.csv");
  expect((await json("drift model.fair --merge first.json --merge second.json")).checks).toEqual(checks);
  expect((await json("drift model.fair second.csv --merge first.json")).checks).toEqual(checks);
});

test("bad input is status 2, never a verdict", async () => {
  expect(await fair("drift model.fair", { input: "id,group,job,x,y\n" })).toMatchObject({ status: 2, out: "" });
  expect((await fair("drift model.fair wages.csv")).err).toMatch(/wages.csv: .*no column "group"/);
  expect((await fair("drift model.fair --merge people.csv")).err).toMatch(/people.csv: Cannot merge/);
});
