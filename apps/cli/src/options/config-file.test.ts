import { mkdirSync } from "node:fs";
import { expect, test } from "vitest";
import { FIT, fair, inScratchFolder, json, output, read, write } from "../../testing/workspace.js";

inScratchFolder();
const ROLES = { protectedAttribute: "group", baseline: "a", outcome: "y", id: "id", learner: "linear" };

test("a config file does what its flags do, with paths from its own folder", async () => {
  mkdirSync("job");
  const config = { ...ROLES, data: "../people.csv", graph: "../people.dag", out: "t.csv", seed: 5 };
  write(
    "job/c.json",
    `\ufeff${JSON.stringify({ ...config, kinds: { job: "ordinal" }, levels: { job: ["tax", "art", "law"] } })}`,
  );
  const { variables } = await json("adapt --config job/c.json");
  expect(variables[1]).toMatchObject({ kind: "ordinal", levels: ["tax", "art", "law"] });
  expect(read("job/t.csv")).toBe(await output(`adapt ${FIT} --seed 5 --kind job=ordinal --levels job=tax,art,law`));
});

test("flags override files, and later files earlier ones, an entry at a time", async () => {
  write("one.json", JSON.stringify({ seed: 2, order: ["group", "x"], learners: { x: "neighbors", y: "forest" } }));
  write("two.json", JSON.stringify({ seed: 3, learners: { y: "linear" } }));
  const { seed, variables } = await json(`adapt --config one.json --config two.json ${FIT}`);
  expect([seed, variables.slice(2).map(({ learner }) => learner)]).toEqual([3, ["neighbors", "linear"]]);
});

test.each([
  ['{ "protected": "group" }', 2, 'Did you mean "protectedAttribute"'],
  ['{ "seed": "one" }', 2, "must be a whole number"],
  ['{\n"seed": 1,\n}', 2, "line 3"],
  ["[]", 2, "must be an object"],
  ['{ "method": "exact" }', 0, 'does not use "method"'],
])("%j exits with %i and says why", async (text, status, message) => {
  write("c.json", text);
  expect(await fair(`adapt ${FIT} --config c.json`)).toMatchObject({ status, err: expect.stringContaining(message) });
});

test.each([
  ["seed", "[", "]"],
  ["learnerOptions", '{"trees":', "}"],
])("a file with %s nested too deeply is refused", async (key, open, close) => {
  write("c.json", `{ "${key}": ${open.repeat(20_000)}1${close.repeat(20_000)} }`);
  const { status, err } = await fair(`adapt ${FIT} --config c.json`);
  expect([status, err]).toEqual([2, expect.stringContaining("nested more than 32 levels")]);
});
