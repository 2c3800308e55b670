// Records the fixtures that do not exist yet. Run it after a build: npx tsx packages/adapt/testing/model-fixtures/record.ts
// A released fixture stands for the files that users hold, so nothing here overwrites one.
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { type DetailedTransformOptions, monitorDrift } from "@fair/adapt";
import { CASES } from "./cases.js";
import { answerOf, openFixture, placeOf, readFixture, rowsFor, scoresOf } from "./fixtures.js";
import { newcomers, type Person, withFlaws, withGaps } from "./people.js";

const exists = (file: string): boolean => existsSync(placeOf(file));
const create = (file: string, content: string | Uint8Array): void =>
  writeFileSync(placeOf(file), content, { flag: "wx" });

const rounded = (_: string, value: unknown): unknown =>
  typeof value === "number" ? Number(value.toPrecision(12)) : value;

mkdirSync(new URL(".", placeOf("rows-v3.json")), { recursive: true });
if (!exists("rows-v3.json")) {
  const flawed = withFlaws(newcomers());
  const complete = flawed.map((person): Person => ({ ...person, savings: person.income, trade: person.job }));
  const awkward = withGaps(flawed)
    .with(4, { ...flawed[4], trade: "lone trade 97" })
    .with(8, { ...flawed[8], job: "astronaut" });
  create("rows-v3.json", `${JSON.stringify({ complete, awkward })}\n`);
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
  create(`${name}.json`, `${JSON.stringify(answers, rounded)}\n`);
  create(`${name}.fair`, bytes);
  console.log(`Recorded ${name}: ${bytes.length} bytes`);
}

if (!exists("scores-v3.json")) create("scores-v3.json", `${JSON.stringify(await scoresOf("score-v3"), rounded)}\n`);

if (!exists("drift-v3.json")) {
  const monitor = monitorDrift(readFixture("blanks-v3.fair"));
  for (const rows of Object.values(rowsFor("blanks-v3"))) monitor.add(rows);
  create(
    "drift-v3.json",
    `${JSON.stringify({ model: "blanks-v3", state: monitor.save(), report: monitor.report() })}\n`,
  );
}
