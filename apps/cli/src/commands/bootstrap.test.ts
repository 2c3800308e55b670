import { beforeAll, expect, test } from "vitest";
import {
  FIT,
  fair,
  files,
  inScratchFolder,
  json,
  output,
  people,
  ROLES,
  read,
  rowsOf,
  write,
} from "../../testing/workspace.js";

inScratchFolder();
const RUN = `bootstrap ${FIT} --test test.csv`;

beforeAll(async () => {
  write("test.csv", people(10, 2));
  await output(`${RUN} --replicates 3 --out-dir all --keep-indices --keep-training --keep-models`);
});

test("a range of replicates has the bytes that they have in the whole run", async () => {
  await output(`${RUN} --first-replicate 1 --replicates 2 --out-dir part`);
  expect(files("part")).toEqual(["replicate-0001.csv", "replicate-0002.csv"]);
  for (const name of files("part")) expect(read(`part/${name}`)).toBe(read(`all/${name}`));
  expect(read("all/replicate-0001.csv")).not.toBe(read("all/replicate-0002.csv"));
});

test("a kept model gives its replicate's twins, and the indices name its training rows", async () => {
  expect(await output("apply all/model-0002.fair test.csv")).toBe(read("all/replicate-0002.csv"));
  const drawn = (await rowsOf("all/indices-0002.csv")).map(({ row }) => `0${row}`);
  expect((await rowsOf("all/training-0002.csv")).map(({ id }) => id)).toEqual(drawn);
  expect(new Set(drawn).size).toBeLessThan(300);
});

test("files of an earlier, longer run are pointed out", async () => {
  const { warnings } = await json(`${RUN} --replicates 1 --mode quantile --out-dir all`);
  expect(warnings.map(({ code }) => code)).toContain("leftover-files");
});

test("a failed run leaves no folder", async () => {
  expect((await fair(`${RUN} --baseline z --out-dir new/deep`)).status).toBe(2);
  expect(files()).not.toContain("new");
});

test("a learner that cannot be saved is refused before it is fitted, if models are to be kept", async () => {
  write("unsaved.mjs", 'export default { name: "unsaved", fit() { throw new Error("It was fitted."); } };');
  const { status, err } = await fair(
    `bootstrap people.csv ${ROLES} --learner ./unsaved.mjs --keep-models --out-dir kept`,
  );
  expect([status, err]).toEqual([2, expect.stringContaining("no save and load hooks")]);
});
