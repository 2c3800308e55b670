import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { isMet, type Report } from "./report/figures.js";
import { describeMachine } from "./report/machine.js";
import { formatReport } from "./report/markdown.js";
import { ROOT } from "./running/processes.js";
import { MissingData, Session } from "./running/session.js";

const SECTIONS = [
  "yardstick",
  "breadth",
  "real",
  "accuracy",
  "coverage",
  "census",
  "speed",
  "release",
  "growth",
  "wide",
  "gap",
  "serving",
  "linear",
  "neural",
  "fit-quality",
  "bootstrap",
  "law-school",
  "exact",
  "spurious",
  "graph-check",
  "streaming",
];
const USAGE = `Usage: npm run bench -- [SECTION]... [--shared FOLDER] [--against CHECKOUT]\nSections (default: all): ${SECTIONS.join(", ")}`;

/** Each module in `sections/` has this as its default export. */
type Section = (session: Session) => Report[];

function readArguments(): { names: string[]; shared: string; against?: string } {
  try {
    const options = { shared: { type: "string" }, against: { type: "string" }, help: { type: "boolean" } } as const;
    const { values, positionals } = parseArgs({ options, allowPositionals: true });
    if (values.help) {
      console.log(USAGE);
      process.exit(0);
    }
    const unknown = positionals.find((name) => !SECTIONS.includes(name));
    if (unknown !== undefined) throw new Error(`There is no section "${unknown}".`);
    const names = positionals.length > 0 ? positionals : SECTIONS;
    return {
      names,
      shared: resolve(values.shared ?? join(ROOT, "../shared")),
      against: values.against && resolve(values.against),
    };
  } catch (error) {
    console.error(`${(error as Error).message}\n${USAGE}`);
    process.exit(2);
  }
}

async function runSection(name: string, session: Session): Promise<Report[]> {
  try {
    const section: Section = (await import(`./sections/${name}.js`)).default;
    const reports = section(session);
    for (const report of reports) console.log(formatReport(report));
    return reports;
  } catch (error) {
    const { message } = error as Error;
    const isSkipped = error instanceof MissingData;
    console.log(`## ${name}\n\n${isSkipped ? `Skipped: ${message}` : `Failed:\n\n\`\`\`\n${message}\n\`\`\``}\n`);
    if (!isSkipped) process.exitCode = 1;
    return [];
  }
}

const { names, shared, against } = readArguments();
const scratch = mkdtempSync(join(tmpdir(), "fair-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));
process.on("SIGINT", () => process.exit(130));
const session = new Session(shared, scratch, against);
console.log(`# Benchmark\n\n${describeMachine()}\n`);
const verdicts: (boolean | undefined)[] = [];
const incomplete: string[] = [];
for (const name of names) {
  console.error(`Running ${name} (${process.uptime().toFixed(0)} s in)`);
  const reports = await runSection(name, session);
  if (reports.length === 0) incomplete.push(name);
  verdicts.push(...reports.flatMap(({ figures }) => figures.filter(({ target }) => target).map(isMet)));
}
const [met, missed, unknown] = [true, false, undefined].map((kind) => verdicts.filter((one) => one === kind).length);
console.log(
  `Targets: ${met} met, ${missed} missed, ${unknown} unknown. The run took ${process.uptime().toFixed(0)} s.`,
);
if (incomplete.length > 0) console.log(`Skipped or failed: ${incomplete.join(", ")}.`);
