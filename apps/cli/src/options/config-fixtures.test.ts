// Config files as users hold them, beside what their release read from them. The fixtures stay as they are.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { readConfig } from "./config-file.js";
import { FLAGS } from "./flags.js";

const RELEASES = ["0.1", "0.2"];
const folder = fileURLToPath(new URL("../../fixtures/", import.meta.url));
const readJson = (file) => JSON.parse(readFileSync(folder + file, "utf8"));

test.each(RELEASES)("a config file of release %s gives the settings that it gave", async (release) => {
  const [settings] = await readConfig(`${folder}config-${release}.json`, Object.keys(FLAGS));
  const fromFolder = (_, value) => (typeof value === "string" ? value.replace(folder, "") : value);
  // A setting may have become a list since.
  const listed = (all) => Object.entries(all).map(([key, value]) => [key, [value].flat()]);
  expect(listed(JSON.parse(JSON.stringify(settings, fromFolder)))).toEqual(
    listed(readJson(`settings-${release}.json`)),
  );
});

test("every key is in a fixture", () => {
  const held = RELEASES.flatMap((release) => Object.keys(readJson(`config-${release}.json`)));
  expect(Object.keys(FLAGS).filter((key) => !held.includes(key))).toEqual([]);
});
