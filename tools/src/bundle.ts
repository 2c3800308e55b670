// Joins the modules that tsc has written for the package in this folder, since Node takes a millisecond to load each.
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { rolldown } from "rolldown";

const targetsIn = (value: unknown): string[] =>
  typeof value === "string" ? [value] : Object.values(value ?? {}).flatMap(targetsIn);

const { exports, imports } = JSON.parse(readFileSync("package.json", "utf8"));
const modules = readdirSync("dist", { recursive: true, encoding: "utf8" })
  .filter((file) => file.endsWith(".js"))
  .map((file) => join("dist", file));
const named = targetsIn([exports, imports]).map((file) => join(file));
const entries = modules.filter((file) => named.includes(file) || file === join("dist", "worker.js"));

const build = await rolldown({
  input: Object.fromEntries(entries.map((file) => [file.slice("dist/".length, -".js".length), file])),
  external: /^(?![./]|dist)/,
  platform: "neutral",
  preserveEntrySignatures: "strict",
});
// A learner's `module` names its export in whichever file it ends up.
const options = { dir: "dist", minifyInternalExports: false, chunkFileNames: "[name]-[hash].js" };
const written = (await build.write(options)).output.map(({ fileName }) => join("dist", fileName));
for (const file of modules) if (!written.includes(file)) rmSync(file);
