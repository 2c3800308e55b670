import { readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { FIT, fair, inScratchFolder, json, output, PLUG_IN, ROLES, write } from "../../../testing/workspace.js";

inScratchFolder();

test("says what a model assumes, and needs no plug-in to do so", async () => {
  write("mine.mjs", PLUG_IN);
  await output(`adapt people.csv ${ROLES} --learner ./mine.mjs --rule 'x < 99' --save mine.fair`);
  const text = await output("inspect mine.fair");
  for (const line of [/x -> y +cause/, /y +adapted, given .*x/, /job +nominal: "art", "law", "tax"/, /x < 99 +rule/]) {
    expect(text).toMatch(line);
  }
  expect(text).toMatch(/x +mine, version 1/);
});

test("the inputs that it lists are those that apply needs, and no more", async () => {
  await output(`adapt ${FIT} --save model.fair`);
  const { inputs, outcomeInputs, summary } = await json("inspect model.fair");
  const cells = { group: "b", job: "art", x: 1, y: 1, id: 7 };
  const needed = [...inputs.map(({ name }) => name), summary.id];
  const apply = async (names) =>
    (await fair("apply model.fair", { input: `${names}\n${names.map((name) => cells[name])}\n` })).status;
  expect(await apply(needed)).toBe(0);
  for (const absent of needed) expect(await apply(needed.filter((name) => name !== absent))).toBe(2);
  expect(outcomeInputs).toMatchObject([{ name: "y" }]);
});

test("lists what differs between two models, and only that", async () => {
  await output(`adapt ${FIT} --save first.fair`);
  await output(`adapt ${FIT} --resolving job --seed 2 --save second.fair`);
  const { differences } = await json("inspect first.fair second.fair");
  expect(differences).toContainEqual({ section: "Roles", name: "job", first: "adapted", second: "resolving" });
  expect(differences.map(({ section }) => section)).not.toContain("Graph");
  expect(await output("inspect first.fair second.fair")).toMatch(/- +seed +1\n +\+ +seed +2/);
  expect(await output("inspect first.fair first.fair")).toBe("The two models are the same.\n");
  expect(await fair("inspect first.fair people.csv")).toMatchObject({
    status: 2,
    err: expect.stringContaining("people.csv: This is not"),
  });
});

test("reads every kind of file of format 1", async () => {
  const folder = fileURLToPath(new URL("../../../../../packages/adapt/fixtures/models-v1/", import.meta.url));
  const names = readdirSync(folder).filter((name) => name.endsWith(".fair"));
  expect(names.length).toBeGreaterThan(10);
  for (const name of names) {
    const text = await output(`inspect '${folder}${name}'`);
    expect(text).toMatch(/format version +1\n +drift reference +no/);
    expect(text).not.toMatch(/undefined|\[object/);
  }
});
