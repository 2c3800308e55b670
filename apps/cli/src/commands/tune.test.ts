import { mkdirSync } from "node:fs";
import { expect, test } from "vitest";
import { inScratchFolder, json, output, PLUG_IN, ROLES, read, write } from "../../testing/workspace.js";

inScratchFolder();

test("the best plug-in and options reach adapt through a config file in another folder", async () => {
  write("mine.mjs", PLUG_IN);
  mkdirSync("tuned");
  await output(`tune people.csv ${ROLES} --candidate ./mine.mjs:width=1,3.5,20 --folds 2 --out tuned/best.json`);
  // Uniform noise as wide as 3.5 standard deviations fits best; x has 1 and y, given x, 0.3.
  expect(JSON.parse(read("tuned/best.json")).learners).toEqual({
    job: "forest",
    x: { name: "./../mine.mjs", options: { width: 3.5 } },
    y: { name: "./../mine.mjs", options: { width: 1 } },
  });
  const { variables } = await json(`adapt people.csv ${ROLES} --config tuned/best.json`);
  expect(variables.map(({ learner }) => learner)).toEqual([undefined, "forest", "mine", "mine"]);
});

test("the default candidates give a config file that adapt takes", async () => {
  write("best.json", await output(`tune people.csv ${ROLES} --folds 2 --learner-for x=neighbors`));
  const { variables } = await json(`adapt people.csv ${ROLES} --config best.json`);
  expect(variables.find(({ name }) => name === "x").learner).toBe("neighbors");
});
