import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import {
  BUILT_COMMAND,
  FIT,
  fair,
  files,
  inScratchFolder,
  json,
  output,
  read,
  rowsOf,
  write,
} from "../../../testing/workspace.js";

inScratchFolder();

/** A program that prints `formula` of each row. The one column with commas in it comes last. */
function scorer(name, formula) {
  write(
    `${name}.cjs`,
    `const fs = require("node:fs");
    fs.appendFileSync("${name}.calls", "x");
    for (const line of fs.readFileSync(0, "utf8").trim().split("\\n").slice(1)) {
      const [id, group, job, x, y] = line.split(",");
      console.log(${formula});
    }`,
  );
  return `--scorer 'node ${name}.cjs'`;
}

const RUN = "audit people.csv --model m.fair";
beforeAll(() => output(`adapt ${FIT} --save m.fair --json`));

test("one run gives what scoring people and their twins by hand gives, with reasons that add up", async () => {
  const flags = `${scorer("linear", '2 * x + (group === "a") + 3 * (job === "law")')} --threshold 1`;
  const summary = await json(`${RUN} ${flags} --reasons reasons.csv --draws 4 --placebos 2`);
  const [people, reasons] = [await rowsOf("people.csv"), await rowsOf("reasons.csv")];
  const twins = await rowsOf(Buffer.from(await output("apply m.fair people.csv")));
  const score = ({ x, group, job }) => 2 * x + (group === "a") + 3 * (job === "law");
  for (const [row, person] of people.entries()) {
    const twin = twins[row];
    expect(reasons[row]).toMatchObject({ id: person.id, counted: "a score of at least 1" });
    expect(+reasons[row].twin_score).toBeCloseTo(score(twin), 9);
    expect(+reasons[row].share_group).toBeCloseTo(+(person.group === "b"), 9);
    expect(+reasons[row].share_x).toBeCloseTo(2 * (twin.x - person.x), 9);
    expect(+reasons[row].share_job).toBeCloseTo(3 * ((twin.job === "law") - (person.job === "law")), 9);
  }
  const flips = people.filter((person, row) => score(person) >= 1 !== score(twins[row]) >= 1).length;
  expect(summary.counterfactualMetrics.groups[1].flipped.value).toBeCloseTo(flips / 200, 12);
  expect(summary.placebo.groups[1].flipped.value).toBeLessThan(flips / 200 / 3);
  expect(summary.draws.count).toBe(4);
  expect(read("linear.calls")).toHaveLength(2);
});

test("a model that uses only unmoved columns shows no flips", async () => {
  const { status, out } = await fair(`${RUN} ${scorer("unmoved", "id % 7 / 7")} --max flipped=0 --draws 2`);
  expect(status).toBe(0);
  expect(out).toMatch(/^Every limit is met.\n.*\nNo twin gets another decision.\n/);
  expect(out).toMatch(/\n +flipped +0\.000\n/);
});

test("a scorer may give decisions in words, and needs no model", async () => {
  const flags = `${scorer("words", 'group === "a" || id % 4 === 1 ? "grant" : "deny"')} --favorable grant`;
  const { groupMetrics } = await json(`audit people.csv --protected group ${flags}`);
  expect(groupMetrics.disparities.demographicParityRatio.value).toBe(0.5);
});

test("both reports record the version, the settings and the hashes", async () => {
  await output(`adapt ${FIT} --report adapt.html --save reported.fair --folds 2 --json`);
  await output(`audit people.csv --model reported.fair ${scorer("plain", "x")} --placebos 0 --report audit.html`);
  const version = JSON.parse(read(new URL("../../../package.json", import.meta.url))).version;
  for (const page of ["audit.html", "adapt.html"].map(read)) {
    expect(page).toContain(`Made with Fair ${version}`);
    for (const name of ["people.csv", "reported.fair"]) {
      expect(page).toContain(createHash("sha256").update(readFileSync(name)).digest("hex"));
    }
  }
  expect(read("audit.html")).toMatch(/Average reasons.*node plain\.cjs/s);
});

test("piped data has a hash too, which one changed cell changes", async () => {
  const hashOf = async (input) => {
    await output("audit - --protected g --scores s --report piped.html", { input });
    return read("piped.html").match(/as CSV<\/td><td><code>([0-9a-f]{64})/)[1];
  };
  expect(await hashOf("g,s\na,1\nb,0\n")).not.toBe(await hashOf("g,s\na,1\nb,1\n"));
});

test.each([
  ["--protected group", "either --scores"],
  ["--protected group --scores x --scorer cat", "either --scores"],
  ["--scores x --model m.fair", "--model needs --scorer"],
  ["--protected group --scorer cat --reasons r.csv", "--reasons needs --model"],
  ["--scorer cat --model m.fair --max hangsOnDraw=0", "--draws of at least 2"],
  ["--scorer cat --model m.fair --reasons people.csv", "would replace a file"],
])("%s is refused", async (flags, message) => {
  expect(await fair(`audit people.csv ${flags}`)).toMatchObject({ status: 2, err: expect.stringContaining(message) });
});

test("a config file's model does not disturb an audit of a column", async () => {
  write("shared.json", '{ "model": "m.fair", "id": "id" }');
  expect((await fair("audit people.csv --protected group --scores x --config shared.json")).status).toBe(0);
});

describe.skipIf(process.platform === "win32")("a scorer that goes wrong", () => {
  const LINGERS = "sleep 60 & echo $! > child.pid; ";
  const isGone = () => {
    const pid = Number(read("child.pid"));
    try {
      process.kill(pid, 0);
      // A container may have no process that reaps orphans.
      return /\) Z /.test(read(`/proc/${pid}/stat`));
    } catch ({ code }) {
      return code === "ESRCH";
    }
  };

  test.each([
    ["echo no such feature >&2; exit 3", /scorer: no such feature\nfair: The scorer failed with exit status 3/],
    ["./absent", /absent.*not found|No such file/],
    ["wait", /did not finish \d+ rows within 1 s/],
    ["kill -9 $$", /ended by SIGKILL/],
    ["yes", /far more than a score for each/],
    ["echo 1", /gave 1 score for \d+ rows/],
    ["cut -d, -f4", /with no header\. The first is "x"/],
    ["tail -n +2 | sed -e s/.*/0.5/ -e 3s/.*/nan/", /"nan" for the person at line 4/],
  ])("%s gives its cause, and leaves no file or process", async (command, message) => {
    write("child.pid", "");
    const before = files();
    const flags = `--scorer '${LINGERS}${command}' --reasons r.csv --report r.html`;
    const result = await fair(`${RUN} ${flags}${command === "wait" ? " --scorer-timeout 1" : ""}`);
    expect(result).toMatchObject({ status: 2, out: "", err: expect.stringMatching(message) });
    expect(files()).toEqual(before);
    await expect.poll(isGone).toBe(true);
  });

  test("ends when the audit is interrupted", async () => {
    const args = [BUILT_COMMAND, ...RUN.split(" "), "--scorer", `${LINGERS}touch started; wait`, "--report", "r.html"];
    const child = spawn(process.execPath, args);
    await expect.poll(() => existsSync("started"), { timeout: 30_000 }).toBe(true);
    child.kill("SIGINT");
    await once(child, "exit");
    await expect.poll(isGone).toBe(true);
    expect(files().filter((name) => name.includes("r.html"))).toEqual([]);
  });
});
