import { execSync } from "node:child_process";
import { expect, test } from "vitest";
import { BUILT_COMMAND, inScratchFolder, read, rowsOf } from "../../../testing/workspace.js";

inScratchFolder();
const guide = read(new URL("../../../../../docs/guides/review-pay.md", import.meta.url));
const blocks = (language) =>
  Array.from(guide.matchAll(RegExp(`\`\`\`${language}\n(.*?)\`\`\``, "gs")), ([, all]) => all);

test.skipIf(process.platform === "win32")("the guide to a pay review runs, and prints what it shows", async () => {
  const script = ["set -e", `fair() { "${process.execPath}" "${BUILT_COMMAND}" "$@"; }`, ...blocks("sh")];
  const printed = execSync(script.join("\n"), { encoding: "utf8", stdio: "pipe" });
  expect(blocks("text")).toHaveLength(3);
  for (const shown of blocks("text")) expect(printed).toContain(shown);
  const cases = (await rowsOf("people.csv")).filter(({ below, compared }) => below === "true" || compared === "false");
  expect(cases.length).toBeGreaterThan(9);
  expect(await rowsOf("cases.csv")).toEqual(cases);
  expect(read("gap.html")).toContain("female: 14.1% lower than male");
});
