import { expect } from "vitest";
import type { Project } from "./project.js";

/** Enough for both fitting and applying to start workers. */
const ROWS = 32_000;
/** A worker's first message only says that it has loaded. */
const WORKER_WITNESS =
  'data:text/javascript,process.on("worker",(w)=>w.once("message",()=>w.once("message",()=>console.log("answered"))))';

/** Group b's values are group a's plus 100, so their twins are known. */
function shiftedGroups(): string {
  const rows = Array.from({ length: ROWS }, (_, i) => {
    const value = ((i * 0.618034) % 1) * 10 + (i % 2) * 100;
    return `${i},${"ab"[i % 2]},${value},${value + ((i * 0.414214) % 1)}`;
  });
  return ["id,group,x,y", ...rows].join("\n");
}

/** Fits, reports, saves and applies with an installed `fair`, and checks the twins and that workers made them. */
export async function expectMainJobToWork(project: Project, fair: string): Promise<void> {
  project.write("people.csv", shiftedGroups());
  const expectWorkers = async (args: string): Promise<void> => {
    const printed = await project.run("node", "--import", WORKER_WITNESS, fair, ...args.split(" "), "--threads=2");
    expect(printed).toContain("answered");
  };
  expect(await project.run(fair, "--help")).toContain("adapt");
  const fit = "adapt people.csv --order group,x,y --protected group --baseline a --id id --learner-option trees=8";
  const outputs = "--out fitted.parquet --save people.fair --report report.html";
  await expectWorkers(`${fit} ${outputs}`);
  expect(project.read("report.html")).toContain("<svg");

  await expectWorkers("apply people.fair people.csv --out twins.csv");
  const xOf = (csv: string): number[] =>
    csv
      .trim()
      .split("\n")
      .slice(1)
      .map((line) => Number(line.split(",")[2]));
  const twins = xOf(project.read("twins.csv"));
  const errors = xOf(shiftedGroups()).map((x, i) => Math.abs(twins[i] - (x % 100)));
  expect(Math.max(...errors)).toBeLessThan(1);
}
