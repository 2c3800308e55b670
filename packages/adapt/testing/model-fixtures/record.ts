// Records the fixtures that do not exist yet. Run it after a build: npx tsx packages/adapt/testing/model-fixtures/record.ts
// A released fixture stands for the files that users hold, so nothing here overwrites one.
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import type { DetailedTransformOptions } from "@fair/adapt";
import { CASES } from "./cases.js";
import { answerOf, openFixture, placeOf, rowsFor } from "./fixtures.js";
import { newcomers, withAccounts, withGaps } from "./people.js";

const exists = (file: string): boolean => existsSync(placeOf(file));
const create = (file: string, content: string | Uint8Array): void =>
  writeFileSync(placeOf(file), content, { flag: "wx" });

mkdirSync(new URL(".", placeOf("rows-v2.json")), { recursive: true });
if (!exists("rows-v2.json")) {
  const complete = withAccounts(newcomers());
  const awkward = withGaps(complete).with(6, { ...complete[6], job: "astronaut" });
  create("rows-v2.json", `${JSON.stringify({ complete, awkward })}\n`);
}

for (const [name, fit] of Object.entries(CASES)) {
  if (exists(`${name}.fair`)) {
    console.log(`Kept ${name}, which exists`);
    continue;
  }
  const bytes = (await fit()).model.save();
  const model = openFixture(name, bytes);
  const adaptOutcome = !name.startsWith("transport");
  const questions: { rows: string; options: DetailedTransformOptions }[] = [
    { rows: "complete", options: { unseen: "flag", badRows: "reject" } },
    { rows: "awkward", options: { unseen: "flag", badRows: "reject", adaptOutcome, drawSeed: 9, firstRow: 100 } },
  ];
  const answers = questions.map((asked) => ({
    ...asked,
    answer: answerOf(model, rowsFor(name)[asked.rows], asked.options),
  }));
  const rounded = (_: string, value: unknown): unknown =>
    typeof value === "number" ? Number(value.toPrecision(12)) : value;
  create(`${name}.json`, `${JSON.stringify(answers, rounded)}\n`);
  create(`${name}.fair`, bytes);
  console.log(`Recorded ${name}: ${bytes.length} bytes`);
}
