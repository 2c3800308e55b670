// A server bundled into one file has no worker files, and only real amounts of data ask for workers.
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { ROOT } from "../src/workspace.js";
import { Project } from "./project.js";

const SERVER = `
import { createHash } from "node:crypto";
import { adapt, transformStream } from "@fair/adapt";
import { parseGraph } from "@fair/graph";

async function main() {
  const rows = Array.from({ length: 30000 }, (_, id) => {
    const x = Math.sin(id) + (id % 2);
    return { id, g: "ab"[id % 2], x, y: x + Math.cos(7 * id) };
  });
  const graph = parseGraph("g -> x -> y; g -> y");
  const fit = await adapt(rows, { graph, protectedAttribute: "g", baseline: "a", id: "id", threads: 2 });
  const hash = createHash("sha256").update(JSON.stringify(fit.data));
  const warnings = [...fit.summary.warnings];
  for await (const chunk of transformStream(fit.model, [rows, rows.slice(-3000)], { threads: 2 })) {
    hash.update(JSON.stringify(chunk.data));
    warnings.push(...chunk.warnings);
  }
  const fallbacks = warnings.filter(({ code }) => code === "workers-unavailable").length;
  console.log(JSON.stringify({ twins: hash.digest("hex"), fallbacks }));
}
main();`;

const esbuild = (format, file) => [
  "esbuild",
  "server.js",
  "--bundle",
  "--platform=node",
  `--format=${format}`,
  `--outfile=${file}`,
];
const BUNDLES = [
  ["esm/server.mjs", esbuild("esm", "esm/server.mjs")],
  ["cjs/server.cjs", esbuild("cjs", "cjs/server.cjs")],
  [
    "webpack/server.cjs",
    [
      "webpack",
      "./server.js",
      "--target=node",
      "--mode=production",
      "--no-optimization-minimize",
      "--output-path=webpack",
      "--output-filename=server.cjs",
      "--output-chunk-filename=[id].cjs",
    ],
  ],
];

const project = new Project();
let unbundled = null;

beforeAll(async () => {
  await project.run("npm", "install", "esbuild@0.28.2", "webpack@5.114.3", "webpack-cli@6.0.1");
  symlinkSync(join(ROOT, "node_modules/@fair"), join(project.folder, "node_modules/@fair"), "junction");
  project.write("server.js", SERVER);
  unbundled = JSON.parse(await project.run("node", "server.js"));
  expect(unbundled.fallbacks).toBe(0);
});
afterAll(() => project.remove());

test.for(BUNDLES)(
  "%s gives the same twins, and warns once for the fit and once for the stream",
  async ([file, command]) => {
    await project.run("npx", "--no", "--", ...command);
    expect(JSON.parse(await project.run("node", file))).toEqual({ twins: unbundled.twins, fallbacks: 2 });
  },
);
