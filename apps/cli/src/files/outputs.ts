import { fstatSync, type Stats, statSync } from "node:fs";
import { FairError } from "@fair/core";
import { plural, warningLines } from "@fair/core/internal";
import { type Output, withOutputs } from "@fair/io/node";
import type { Session } from "../options/command.js";
import { expand, isModulePath } from "../options/learner-choice.js";
import { PIPE } from "../options/values.js";
import { tell } from "../terminal/terminal.js";

export type Open = (path: string) => Promise<Output>;

/** The same for every name and link of one regular file. A path that cannot be examined fails where it is used. */
function identify(source: string | number | undefined): string | undefined {
  let stats: Stats;
  try {
    stats = typeof source === "number" ? fstatSync(source) : statSync(source ?? "");
  } catch {
    return undefined;
  }
  return stats.isFile() ? `${stats.dev}:${stats.ino}` : undefined;
}

function filesRead(session: Session): Set<string | undefined> {
  const { data, test, model, graph, learner = [], learners = {}, plugins = [], candidates = [] } = session.settings;
  const modules = [learner, Object.values(learners), plugins, candidates].flat().map((choice) => expand(choice).name);
  const { merge = [], otherGraphs = [] } = session.settings;
  const paths = [
    ...merge,
    ...otherGraphs,
    data,
    test,
    model,
    graph,
    ...session.configs,
    ...modules.filter(isModulePath),
  ];
  return new Set(paths.map((path) => identify(path === PIPE ? session.stdin.fd : path)).filter(Boolean));
}

/** What holds or was learned from people's records. Standard input counts where it is a file. */
function personalInputs(session: Session): string[] {
  const { data, test, model, merge = [] } = session.settings;
  const paths = [data ?? (merge.length > 0 || !model ? undefined : PIPE), test, model, ...merge];
  const piped = (): string | undefined => (session.stdin.fd === undefined ? undefined : `/dev/fd/${session.stdin.fd}`);
  return paths.flatMap((path) => (path === PIPE ? piped() : path) ?? []);
}

function leftoverLines(paths: readonly string[]): string[] {
  const more = paths.length > 1 ? ` and ${plural(paths.length - 1, "more .fair-* file")}` : "";
  const message = `Found the hidden temporary file ${JSON.stringify(paths[0])}${more}, which may hold personal data. A run that is killed leaves such files. Delete them, unless another run is writing there now.`;
  return warningLines([{ code: "leftover-files", message }]);
}

/**
 * Runs `work`, whose files appear together or not at all. None may replace an input, unless that was asked for.
 * `print` runs once they are complete and before they appear, as standard output may fail too.
 */
export function withRunOutputs<Result>(
  session: Session,
  work: (open: Open) => Promise<Result>,
  print: (result: Result) => Promise<void>,
): Promise<Result> {
  const { settings, signal } = session;
  const inputs = filesRead(session);
  let isPipeTaken = Boolean(settings.json);
  const check = (path: string): void => {
    if (path !== PIPE && !settings.overwriteInput && inputs.has(identify(path))) {
      const message = `Writing ${JSON.stringify(path)} would replace a file that this run reads. Choose another name, or give --overwrite-input.`;
      throw new FairError("overwrites-input", message);
    }
    if (path === PIPE && isPipeTaken) {
      throw new FairError("duplicate-output", "Two outputs would both go to standard output. Name a file for one.");
    }
    isPipeTaken ||= path === PIPE;
  };
  return withOutputs(
    async (open) => {
      const opened: Output[] = [];
      const result = await work(async (path) => {
        check(path);
        const output = await open(path === PIPE ? session.stdout : path);
        opened.push(output);
        return output;
      });
      for (const output of opened) await output.end();
      await print(result);
      return result;
    },
    { signal, inputs: personalInputs(session), onLeftovers: (paths) => tell(session, leftoverLines(paths)) },
  );
}

/** Where the product of a command goes: `--out`, or else standard output unless `--json` has it. */
export async function openProduct({ settings }: Session, open: Open): Promise<Output | undefined> {
  return settings.out === undefined && settings.json ? undefined : open(settings.out ?? PIPE);
}
