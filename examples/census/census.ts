// What would each man who works for the government earn, had he been a woman?
import { adapt, formatSummary } from "@fair/adapt";
import { parseGraph } from "@fair/graph";
import { plotGraph, plotOutcome, renderReport } from "@fair/plot";
import { file, save } from "../command-line.js";
import { readRows } from "../read-rows.js";

const demographics = "age race hispanic_origin citizenship nativity economic_region";
const family = "marital family_size children";
const education = "education_level english_level";
const work = "hours_worked weeks_worked occupation industry";
const graph = parseGraph(`
  sex <-> { ${demographics} }
  { sex ${demographics} } -> { ${family} ${education} ${work} log_salary }
  { ${family} } -> { ${education} ${work} log_salary }
  { ${education} } -> { ${work} log_salary }
  { ${work} } -> log_salary
`);

const columns = graph.nodes.filter((name) => name !== "log_salary");
const rows = (await readRows(file, columns, ["salary"])).map(({ salary, ...row }) => ({
  ...row,
  log_salary: Math.log(salary),
}));
const training = rows.slice(0, -5).slice(0, 30_000);
const newRows = rows.slice(-5);

const fit = await adapt(training, {
  graph,
  protectedAttribute: "sex",
  baseline: "female",
  outcome: "log_salary",
  // Their codes look like numbers, but have no order.
  kinds: { occupation: "nominal", industry: "nominal" },
  balance: true,
});
console.log(formatSummary(fit.summary));

function printTwins(title: string, people: Record<string, unknown>[], twins: Record<string, unknown>[]): void {
  const lines = people.map((person, row) => {
    const cells = ["sex", "age", "education_level"].map((name) => [name, `${person[name]} → ${twins[row][name]}`]);
    const salaries = [person, twins[row]].map(({ log_salary }) => Math.round(Math.exp(Number(log_salary))));
    return { ...Object.fromEntries(cells), salary: salaries.join(" → ") };
  });
  console.log(title);
  console.table(lines);
}
printTwins("The first five training rows, and their twins:", training.slice(0, 5), fit.data);
printTwins("Five new rows, and their twins:", newRows, fit.model.transform(newRows, { adaptOutcome: true }));

const result = { data: training, adapted: fit.data, summary: fit.summary };
await save("census", {
  "graph.svg": plotGraph(fit.summary),
  "salary.svg": plotOutcome(result),
  "report.html": renderReport({ ...result, title: "Government salaries, adapted to women's" }),
});
