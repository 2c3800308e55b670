import { expect, test } from "vitest";
import { FIT, fair, inScratchFolder, json, output, read, write } from "../../testing/workspace.js";

inScratchFolder();

test("--sensitivity tries named graphs, follows a scorer, and goes into the report", async () => {
  write("<b>.dag", "group -> y; x -> y; group <-> x");
  write(
    "score.cjs",
    `require("fs").readFileSync(0, "utf8").trim().split("\\n").slice(1).forEach((row) => console.log(row.split(",")[3]));`,
  );
  const scorer = `--scorer '"${process.execPath}" score.cjs' --threshold 0`;
  const { sensitivity } = await json(`adapt ${FIT} --sensitivity --other-graph <b>.dag ${scorer} --report r.html`);
  expect(sensitivity.scenarios.map(({ doubts }) => doubts).join(" ")).toBe(
    "nothing seed graph order graph ranks ranks ranks hidden-cause",
  );
  const [assumed, , , , named] = sensitivity.scenarios.map(({ groups }) => groups[0]);
  // Group b is one standard deviation lower in x, which the named graph leaves alone.
  expect(Math.abs(assumed.decisions.gain - 0.34)).toBeLessThan(0.08);
  expect(named.decisions.gain).toBe(0);
  const [section] = read("r.html").match(/<section id="sensitivity">.*?<\/section>/s);
  expect(section.match(/<tr>/g)).toHaveLength(10);
  expect(section).toContain("&#60;b&#62;.dag");
  expect(section).toMatch(/Did not hold throughout.*Held throughout.*Mattered most/s);
});

test("a scorer in a config file that is shared with audit is not run without it", async () => {
  write("shared.json", JSON.stringify({ scorer: "exit 1", threshold: 1 }));
  await output(`adapt ${FIT} --config shared.json --out twins.csv`);
  expect((await fair(`adapt ${FIT} --config shared.json --sensitivity --out twins.csv`)).err).toContain(
    "scorer failed",
  );
});

test.each([
  ["--other-graph people.dag", "--other-graph needs --sensitivity"],
  ["--scorer cat", "--scorer needs --sensitivity"],
  ["--sensitivity --threshold 1", "--threshold needs --scorer"],
  ["--sensitivity --other-graph wages.dag", 'In the other graph "wages.dag"'],
  ["--sensitivity --other-graph wages.dag --out wages.dag", "--overwrite-input"],
])("%s is refused", async (flags, message) => {
  expect(await fair(`adapt ${FIT} ${flags}`)).toMatchObject({ status: 2, err: expect.stringContaining(message) });
});
