import { expect, it } from "vitest";
import plugin, { shifted } from "../../testing/shifted-learner.js";
import { forest, linear } from "../index.js";
import { locateLearners } from "./locate.js";
import { addressOf } from "./origin.js";
import { builtInFactory, builtInNames } from "./registry.js";

async function locate(learner) {
  await locateLearners([learner]);
  return addressOf(learner);
}

it("knows each built-in learner by its own name", async () => {
  for (const name of builtInNames()) expect((await builtInFactory(name))().name).toBe(name);
});

it("sends a learner to workers when they would build the same one", async () => {
  expect(addressOf(linear({ levels: [0.5] }))).toEqual({ builtIn: "linear", options: { levels: [0.5] } });
  for (const learner of [plugin, { ...plugin }, shifted({ by: 2 })])
    expect(await locate(learner)).toEqual(learner.module);
});

it.each([
  ["another name", { ...plugin, name: "wrapped" }],
  ["another fit", { ...plugin, fit: (data) => plugin.fit(data) }],
  ["another load", { ...plugin, load: (saved) => plugin.load(saved) }],
  ["other claims", { ...plugin, supports: { ties: true } }],
  ["the same text of fit, in another closure", { ...plugin, fit: shifted({ by: 1 }).fit }],
  ["an inherited module", Object.create(plugin, { fit: { value: linear().fit } })],
  ["a built-in's fit from other options", { ...forest({ trees: 5 }), fit: forest({ trees: 50 }).fit }],
  ["a built-in changed in place", Object.assign(linear(), { fit: linear({ levels: [0.5] }).fit })],
  ["a module that is not there", { ...plugin, module: { url: `${plugin.module.url}.absent` } }],
])("keeps a learner on this thread if it has %s", async (_, learner) => {
  expect(await locate(learner)).toBeUndefined();
});
