// Runs the JavaScript of every page, and follows its links.
import { execFile } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { describe, expect, onTestFinished, test } from "vitest";

const root = fileURLToPath(new URL("..", import.meta.url));
const list = (folder) => readdirSync(join(root, folder)).map((name) => join(folder, name));
const folders = [".", "examples", "tools", ...["packages", "apps", "examples"].flatMap(list)];
const pages = [
  ...list("docs"),
  ...list("docs/guides"),
  ...folders.flatMap((folder) => [join(folder, "README.md"), join(folder, "CHANGELOG.md")]),
].filter((page) => page.endsWith(".md") && existsSync(join(root, page)));
const read = (page) => readFileSync(join(root, page), "utf8");
const blocksOf = (page) => Array.from(read(page).matchAll(/^```js\n(.*?)^```/gms), ([, code]) => code);
const hasOwnTest = (page) => existsSync(join(root, page.replace(/\.md$/, ".test.ts")));

/** Each block is nested in the one before, so it may use that one's names or declare them afresh. */
function asProgram(blocks) {
  const scoped = blocks.map((code) =>
    code
      .replace(/^import (\{[^}]*\}) from (".*");$/gm, "const $1 = await import($2);")
      .replace(/^import (\w+) from (".*");$/gm, "const { default: $1 } = await import($2);"),
  );
  return scoped.join("{\n") + "}".repeat(blocks.length - 1);
}

describe("the code runs in", () => {
  test.for(pages.filter((page) => blocksOf(page).length > 0 && !hasOwnTest(page)))("%s", async (page) => {
    const folder = mkdtempSync(join(tmpdir(), "fair-page-"));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    for (const name of ["node_modules", "examples"]) symlinkSync(join(root, name), join(folder, name), "junction");
    writeFileSync(join(folder, "page.mjs"), asProgram(blocksOf(page)));
    const { stdout } = await promisify(execFile)(process.execPath, ["page.mjs"], { cwd: folder });
    expect(stdout).not.toMatch(/^undefined$|^not ok/m);
  });
});

const anchorsOf = (page) =>
  Array.from(read(page).matchAll(/^#+ (.*)/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test("every link leads to a file, and to a heading that it has", () => {
  const broken = pages.flatMap((page) =>
    Array.from(read(page).matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)\s]+))?\)/g)).flatMap(([link, file, anchor]) => {
      const target = file ? join(dirname(page), file) : page;
      const isThere = existsSync(join(root, target)) && (!anchor || anchorsOf(target).includes(anchor));
      return isThere ? [] : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});
