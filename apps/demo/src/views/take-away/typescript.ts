import { checkingOptions, plainOptions } from "../../setup/adapt-options.ts";
import type { Recipe } from "../../setup/choices.ts";
import { draftFromParts } from "../../setup/graph-draft.ts";
import { fileNames } from "./file-names.ts";

/** A literal "__proto__" key would set the prototype, and a computed one does not. */
function keyLiteral(key: string): string {
  if (key === "__proto__") return '["__proto__"]';
  return /^[A-Za-z_]\w*$/.test(key) ? key : JSON.stringify(key);
}

/** `key: value` for each entry that says something. */
function properties(object: object): string[] {
  return Object.entries(object).flatMap(([key, value]) => {
    const text = value === undefined ? undefined : literal(value);
    return text === undefined || text === "[]" || text === "{}" ? [] : `${keyLiteral(key)}: ${text}`;
  });
}

function literal(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(literal).join(", ")}]`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const entries = properties(value);
  return entries.length > 0 ? `{ ${entries.join(", ")} }` : "{}";
}

function templateLiteral(text: string): string {
  return `\`${text.replace(/[\\`]|\$(?=\{)/g, "\\$&").replaceAll("\r", "\\r")}\``;
}

/** A last argument of options, unless there are none. */
function trailing(options: object): string {
  return properties(options).length > 0 ? `, ${literal(options)}` : "";
}

export function typescriptCode(recipe: Recipe, escapeFormulas: boolean): string {
  const { learner, source } = recipe;
  const names = fileNames(source.file.name);
  const isNeural = learner === "neural";
  const options = [
    "graph",
    ...properties({ ...plainOptions(recipe), ...checkingOptions(recipe) }),
    `learner: ${learner}(${isNeural ? literal({ backend: "wasm" }) : ""})`,
  ];
  return `import { writeFile } from "node:fs/promises";
import { adapt, formatSummary } from "@fair/adapt";
import { parseGraph } from "@fair/graph";
import { readTable, writeTable } from "@fair/io/node";
import { renderReport } from "@fair/plot";
import { ${learner} } from "@fair/quantile${isNeural ? "/neural" : ""}";

const graph = parseGraph(${templateLiteral(`\n${draftFromParts(recipe.graph).text}\n`)});
const { table } = await readTable(${literal(names.data)}${trailing(source.reading)});
const fit = await adapt(table, {
${options.map((option) => `  ${option},`).join("\n")}
});
const { data: twins, summary, dropped } = fit;
const report = renderReport({ data: table, adapted: twins, summary, dropped });

console.log(formatSummary(summary));
await writeTable(${literal(names.twins)}, twins${trailing({ escapeFormulas: escapeFormulas && undefined })});
await writeFile(${literal(names.model)}, fit.model.save());
await writeFile(${literal(names.report)}, report);`;
}
