// Run with "node --test examples/lightgbm/check.mjs". It needs Python, so it is no part of "npm test".
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { adapt, loadModel } from "@fair/adapt";
import { createRandom } from "@fair/core";
import { parseGraph } from "@fair/graph";
import { conformanceChecks } from "@fair/quantile/conformance";
import lightgbm from "./lightgbm.mjs";

for (const { name, run } of conformanceChecks(lightgbm)) test(name, run);

// A twin in group a has an x that is 1 lower, and so a z that is 2 lower.
const random = createRandom(1);
const rows = Array.from({ length: 1500 }, (_, i) => {
  const x = (i % 2) + random.normal();
  return { g: i % 2 ? "b" : "a", x, z: (i % 2) + x + random.normal() };
});

test("its twins are near the true ones, and the command gives the same from a model file", async (context) => {
  const options = { graph: parseGraph("g -> {x z}; x -> z"), protectedAttribute: "g", baseline: "a" };
  const { model } = await adapt(rows, { ...options, learner: lightgbm });
  const people = rows.filter(({ g }) => g === "b");
  const twins = await loadModel(model.save(), { learners: [lightgbm] }).transformAsync(people);
  const error = twins.reduce((sum, { z }, i) => sum + Math.abs(z - (people[i].z - 2)), 0) / people.length;
  assert.ok(error < 0.35, `The twins are off by ${error} on average.`);

  const folder = mkdtempSync(join(tmpdir(), "fair-lightgbm-"));
  context.after(() => rmSync(folder, { recursive: true }));
  const [saved, input, output] = ["model.fair", "in.ndjson", "out.ndjson"].map((name) => join(folder, name));
  const [fair, learner] = ["../../apps/cli/dist/fair.js", "lightgbm.mjs"].map((path) =>
    fileURLToPath(new URL(path, import.meta.url)),
  );
  writeFileSync(saved, model.save());
  writeFileSync(input, people.map((row) => `${JSON.stringify(row)}\n`).join(""));
  execFileSync(process.execPath, [fair, "apply", saved, input, "--learner", learner, "--out", output]);
  const applied = readFileSync(output, "utf8").trim().split("\n");
  assert.deepEqual(
    applied.map((line) => JSON.parse(line)),
    twins,
  );
});
