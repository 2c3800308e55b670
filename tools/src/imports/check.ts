// Holds every package.json and every import to the import table.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { listFiles, listPackages, ROOT, reportProblems } from "../workspace.js";
import { dependencyProblems, importProblem } from "./rules.js";
import { specifiersIn } from "./specifiers.js";

const packages = listPackages();
const importProblems = listFiles("*.ts", "*.tsx", "*.js", "*.mjs").flatMap((file) =>
  specifiersIn(file, readFileSync(join(ROOT, file), "utf8")).flatMap((specifier) => {
    const problem = importProblem(file, specifier, packages);
    return problem ? [`${file}: cannot import ${specifier}: ${problem}`] : [];
  }),
);
reportProblems([...packages.flatMap(dependencyProblems), ...importProblems]);
