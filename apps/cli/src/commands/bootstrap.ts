import { existsSync, mkdirSync, readdirSync, rmdirSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { bootstrap, formatBootstrapSummary, type Replicate } from "@fair/adapt";
import { FairError, type Table, toTable, type Warning } from "@fair/core";
import { plural } from "@fair/core/internal";
import { describeFileError } from "../files/inputs.js";
import { type Open, withRunOutputs } from "../files/outputs.js";
import { readData, readTest, writeData } from "../files/tables.js";
import type { Session } from "../options/command.js";
import { flagName } from "../options/flags.js";
import { printSummary } from "../terminal/results.js";
import { type AdaptSettings, adaptOptions, pick } from "./library-options.js";

const WRITE_FILES = ["test", "keepIndices", "keepTraining", "keepModels"] as const;

function checkFolderIsNeeded({ settings }: Session): void {
  const writer = WRITE_FILES.find((key) => settings[key]);
  if (writer && settings.outDir === undefined) {
    throw new FairError("missing-option", `${flagName(writer)} needs --out-dir, where each replicate's files go.`);
  }
  if (!writer && settings.outDir !== undefined) {
    const message = `Nothing would be written to --out-dir. Give any of ${WRITE_FILES.map(flagName).join(", ")}.`;
    throw new FairError("missing-option", message);
  }
}

/** Makes the folder, and returns a function that removes as much of it as is new and still empty. */
function makeFolder(path: string): () => void {
  let firstMade: string | undefined;
  try {
    firstMade = mkdirSync(resolve(path), { recursive: true });
  } catch (error) {
    throw new FairError(
      "unwritable-folder",
      `Cannot make the folder ${JSON.stringify(path)}: ${describeFileError(error)}.`,
    );
  }
  return () => {
    for (let folder = resolve(path); firstMade && folder.startsWith(firstMade); folder = dirname(folder)) {
      if (existsSync(folder) && readdirSync(folder).length === 0) rmdirSync(folder);
    }
  };
}

/** Returns the names of the files. */
async function writeReplicate(session: Session, open: Open, replicate: Replicate<Table, Table>): Promise<string[]> {
  const { outDir = "", format = "csv", keepIndices, keepTraining } = session.settings;
  const names: string[] = [];
  const write = async (stem: string, content: Table | Uint8Array): Promise<void> => {
    const isModel = content instanceof Uint8Array;
    const name = `${stem}-${String(replicate.index).padStart(4, "0")}.${isModel ? "fair" : format}`;
    const output = await open(join(outDir, name));
    await (isModel ? output.write(content) : writeData(session, output, content, format));
    await output.end();
    names.push(name);
  };
  if (replicate.test) await write("replicate", replicate.test);
  if (keepTraining) await write("training", replicate.data);
  if (keepIndices) await write("indices", toTable({ row: replicate.rows }));
  if (replicate.model) await write("model", replicate.model.save());
  return names;
}

/** A pattern such as replicate-*.csv would mix an earlier run's files with these. Parts of one bootstrap are meant to. */
function leftoverWarnings({ settings }: Session, written: ReadonlySet<string>): Warning[] {
  if (settings.outDir === undefined || settings.firstReplicate !== undefined) return [];
  const isLeft = (name: string): boolean =>
    /^(replicate|training|indices|model)-\d+\./.test(name) && !written.has(name);
  const left = readdirSync(settings.outDir).filter(isLeft);
  const message = `${JSON.stringify(settings.outDir)} also holds ${plural(left.length, "file")} from another run, such as ${left[0]}. Remove them before reading the folder as one bootstrap.`;
  return left.length > 0 ? [{ code: "leftover-files", message }] : [];
}

export async function runBootstrap(session: Session<AdaptSettings>): Promise<void> {
  const { settings, signal } = session;
  checkFolderIsNeeded(session);
  const options = await adaptOptions(session);
  const removeIfEmpty = settings.outDir === undefined ? () => {} : makeFolder(settings.outDir);
  const written = new Set<string>();
  const running = withRunOutputs(
    session,
    async (open) =>
      bootstrap((await readData(session, settings.data)).table, {
        ...options,
        ...pick(settings, "replicates", "mode", "level", "firstReplicate", "keepModels"),
        savable: Boolean(settings.keepModels),
        test: (await readTest(session))?.table,
        async onReplicate(replicate) {
          for (const name of await writeReplicate(session, open, replicate)) written.add(name);
        },
      }),
    ({ summary }) => {
      const warnings = [...summary.warnings, ...leftoverWarnings(session, written)];
      return printSummary(
        session,
        { ...summary, warnings },
        formatBootstrapSummary({ ...summary, warnings: [] }).split("\n"),
      );
    },
  );
  // Added second, so that the temporary files are gone by the time it runs.
  signal.addEventListener("abort", removeIfEmpty);
  await running.finally(removeIfEmpty);
}
