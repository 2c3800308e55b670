// Holds every package.json and every import to the import table, and refuses cycles, even of types alone.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { listFiles, listPackages, ROOT, reportProblems } from "../workspace.js";
import { findCycles } from "./cycles.js";
import { dependencyProblems, importProblem } from "./rules.js";
import { specifiersIn } from "./specifiers.js";

const packages = listPackages();
const files = listFiles("*.ts", "*.tsx", "*.js", "*.mjs");
const specifiers = new Map(files.map((file) => [file, specifiersIn(file, readFileSync(join(ROOT, file), "utf8"))]));
const importProblems = [...specifiers].flatMap(([file, imported]) =>
  imported.flatMap((specifier) => {
    const problem = importProblem(file, specifier, packages);
    return problem ? [`${file}: cannot import ${specifier}: ${problem}`] : [];
  }),
);
const cycles = findCycles(specifiers).map((cycle) => `Import cycle: ${cycle.join(" -> ")}`);
reportProblems([...packages.flatMap(dependencyProblems), ...importProblems, ...cycles]);
