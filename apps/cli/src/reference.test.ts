import { execSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { LIMITED } from "@fair/metrics/internal";
import { expect, test } from "vitest";
import { BUILT_COMMAND, inScratchFolder, output, read } from "../testing/workspace.js";
import { COMMANDS } from "./commands/definitions.js";
import { keysOf } from "./options/command.js";
import { FLAGS, flagName } from "./options/flags.js";

inScratchFolder();
const path = fileURLToPath(new URL("../../../docs/commands.md", import.meta.url));
const page = read(path);

function optionRow(key) {
  const takers = COMMANDS.filter((command) => keysOf(command).includes(key));
  expect(takers.length, `no command takes ${key}`).toBeGreaterThan(0);
  const { usage, help } = FLAGS[key];
  const withCode = help.replace(/\w+-\*(\.\w+)?|--[a-z-]+/g, "`$&`");
  return `| \`${usage.replaceAll("|", "\\|")}\` | \`${key}\` | ${withCode} |\n`;
}

test("the table of options is the flag table (vitest --update rewrites it)", async () => {
  const [prose] = page.match(/.*\n## Options\n\n.*?--- \|\n/s);
  const expected = prose + Object.keys(FLAGS).map(optionRow).join("");
  // The formatter pads the cells.
  const unpadded = (text) => text.replace(/ +\|/g, " |");
  await expect(unpadded(expected) === unpadded(page) ? page : expected).toMatchFileSnapshot(path);
});

test("the page has every metric that takes a limit, and every example of --help", async () => {
  for (const metric of Object.values(LIMITED).flat()) expect(page).toContain(`\`${metric}\``);
  for (const command of ["", ...COMMANDS.map(({ name }) => `${name} `)]) {
    const [, examples] = /Examples?:\n((?: .*\n)+)/.exec(await output(`${command}--help`));
    for (const example of examples.trim().split("\n")) expect(page).toContain(`\n${example.trim()}\n`);
  }
});

test.each(COMMANDS)("the help of $name names every flag, and explains them all on request", async (command) => {
  const [brief, full] = [await output(`${command.name} --help`), await output(`help ${command.name}`)];
  const words = (text) => text.replace(/\s+/g, " ");
  for (const key of Object.values(command.flags).flat()) {
    expect(brief.split(/\s+/)).toContain(flagName(key));
    expect(words(full)).toContain(command.help?.[key] ?? FLAGS[key].help);
  }
  expect(brief.split("\n").length).toBeLessThan(75);
});

test.skipIf(process.platform === "win32")("its examples run", async () => {
  const blocks = [...page.matchAll(/```sh\n(.*?)```/gs)];
  const commands = blocks.flatMap(([, block]) => block.match(/.*<<'END'\n[\s\S]*?\nEND|.+/g));
  expect(commands.length).toBeGreaterThan(COMMANDS.length);
  for (const command of commands) {
    if (/^fair [^|<>"]*$/.test(command)) await output(command.slice("fair ".length));
    else execSync(`fair() { "${process.execPath}" "${BUILT_COMMAND}" "$@"; }\n${command}`, { stdio: "pipe" });
  }
  expect(read("twins.ndjson")).toMatch(/^\{"id":1,"sex":"male"/);
});
