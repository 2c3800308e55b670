// Holds the fair score against simpler remedies, with a model that lives in Python. See docs/guides/build-a-fair-model.md.
import { spawn } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { evaluate } from "@fair/adapt";
import { parseGraph } from "@fair/graph";
import { encodeTable } from "@fair/io";
import { readTable } from "@fair/io/node";
import { plotAlternatives } from "@fair/plot";

// One process serves every request, since starting Python takes longer than any of them.
const python = spawn("python", ["model.py", "serve"], { stdio: ["pipe", "pipe", "inherit"] });
const replies = createInterface(python.stdout)[Symbol.asyncIterator]();

/**
 * Without a model, trains one and gives its number. With one, gives its scores.
 * @type {(rows: import("@fair/core").Table, model?: number) => Promise<any>}
 */
async function ask(rows, model) {
  const { bytes } = await encodeTable(rows, { format: "csv", escapeFormulas: false });
  python.stdin.write(`${JSON.stringify({ model, csv: new TextDecoder().decode(bytes) })}\n`);
  const { done, value } = await replies.next();
  if (done) throw new Error("model.py has stopped.");
  return JSON.parse(value);
}

const evaluation = await evaluate((await readTable("training.csv")).table, {
  graph: parseGraph(readFileSync("hmda.dag", "utf8")),
  protectedAttribute: "afam",
  baseline: "no",
  outcome: "deny",
  positive: "no",
  test: (await readTable("applicants.csv")).table,
  train: (rows) => ask(rows),
  predict: (model, rows) => ask(rows, model),
  threshold: 0.75,
  decideOn: "fair-score",
  strengths: [0.5, 0.75, 1],
  alternatives: true,
});
python.stdin.end();

console.log(evaluation.comparison?.findings.join("\n"));
writeFileSync("comparison.json", JSON.stringify(evaluation.comparison));
writeFileSync("comparison.svg", plotAlternatives(evaluation));
