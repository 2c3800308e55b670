import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { type Data, FairError, type Warning } from "@fair/core";
import { checkOptions, is, quote } from "@fair/core/internal";
import { type WriteOptions, writeRules } from "../options.js";
import { type Sink, writeWhole } from "../write.js";
import { type Destination, leftoversIn, openDestination, type StagedFile, streamDestination } from "./destination.js";
import { fileError, untilAborted } from "./file-errors.js";
import { gzipped } from "./gzip.js";
import { readersOf } from "./readers.js";

/** A path, a file URL, or a stream such as `process.stdout`, which is left open. */
export type Target = string | URL | NodeJS.WritableStream;

/** One output of a run. */
export interface Output extends Sink {
  /** Adds bytes, or text as UTF-8. Await each call before the next. */
  write(data: Uint8Array | string): Promise<void>;
  /** Frees the file's descriptor early, for a run with very many outputs. The file still appears with the others. */
  end(): Promise<void>;
}

/** Opens an output, and fails at once if it cannot be written. A name that ends in ".gz" is gzipped. */
export type OpenOutput = (target: Target) => Promise<Output>;

const OUTPUT = Symbol.for("fair.output");

function nameOf(target: Target): string | undefined {
  if (typeof target === "string") return target;
  if ((target as URL)?.href) return fileURLToPath(target as URL);
  if (typeof (target as NodeJS.WritableStream)?.on === "function") return undefined;
  throw new FairError("invalid-option", `Cannot write to ${quote(target)}. Pass a path or a writable stream.`);
}

async function writing<Value>(name: string | undefined, step: Promise<Value>, signal?: AbortSignal): Promise<Value> {
  try {
    return await untilAborted(step, signal);
  } catch (error) {
    throw fileError(error, "write", name);
  }
}

function toOutput(name: string | undefined, destination: Destination, signal?: AbortSignal): Output {
  // One queue keeps the order of writes, and lets a failed write that nobody awaited fail the run.
  let queue = Promise.resolve();
  let ended: Promise<void> | undefined;
  const enqueue = (step: () => Promise<void>): Promise<void> => {
    queue = writing(name, queue.then(step), signal);
    return queue;
  };
  const output: Output = {
    name,
    write: (data) => enqueue(() => destination.write(typeof data === "string" ? Buffer.from(data) : data)),
    end: () => {
      ended ??= enqueue(() => destination.close());
      return ended;
    },
  };
  return Object.assign(output, { [OUTPUT]: true });
}

function publishTogether(files: readonly StagedFile[]): void {
  for (const [index, file] of files.entries()) {
    try {
      file.publish();
    } catch (error) {
      for (const published of files.slice(0, index)) published.retract();
      throw fileError(error, "write", file.path);
    }
  }
}

/** Options of `withOutputs`. */
export interface OutputsOptions {
  /** Stops the run. Temporary files are gone by the time `abort()` returns, so the process may then exit. */
  readonly signal?: AbortSignal;
  /** The files and folders that the outputs are made from. Nobody may read an output who may not read them all. */
  readonly inputs?: readonly (string | URL)[];
  /** Called for each output folder that has temporary files of another run, which was killed or is still writing. */
  readonly onLeftovers?: (paths: readonly string[]) => void;
}

/**
 * Runs `work`, whose files appear together when it succeeds, and not at all when it throws or the signal aborts.
 * Open every output first, to learn of a bad path before any long work. Pipes and devices are written as they go.
 */
export async function withOutputs<Result>(
  work: (open: OpenOutput) => Promise<Result>,
  options: OutputsOptions = {},
): Promise<Result> {
  checkOptions("withOutputs", options, { signal: is.object, inputs: is.list, onLeftovers: is.function });
  const { signal, inputs = [], onLeftovers } = options;
  const readers = readersOf(inputs);
  signal?.throwIfAborted();
  const files: StagedFile[] = [];
  const opened: { output: Output; destination: Destination }[] = [];
  let isOver = false;
  const stage = (file: StagedFile): void => {
    if (files.some(({ path }) => path === file.path)) {
      throw new FairError(
        "duplicate-output",
        `Two outputs would both be written to ${JSON.stringify(file.path)}. Rename one.`,
      );
    }
    const folder = dirname(file.path);
    if (onLeftovers && !files.some(({ path }) => dirname(path) === folder)) {
      const leftovers = leftoversIn(folder);
      if (leftovers.length > 0) onLeftovers(leftovers);
    }
    files.push(file);
  };
  const cleanUp = (): void => {
    isOver = true;
    for (const { destination } of opened.splice(0)) destination.abandon();
    for (const file of files) file.clean();
  };
  const open = async (target: Target): Promise<Output> => {
    const name = nameOf(target);
    const plain =
      name === undefined
        ? streamDestination(target as NodeJS.WritableStream)
        : await writing(name, openDestination(name, await readers, stage));
    const destination = /\.gz$/i.test(name ?? "") ? gzipped(plain) : plain;
    const output = toOutput(name, destination, signal);
    opened.push({ output, destination });
    if (!isOver) return output;
    cleanUp();
    throw signal?.reason ?? new FairError("writer-not-ready", "An output was opened after its run had ended.");
  };
  signal?.addEventListener("abort", cleanUp);
  try {
    const result = await untilAborted(work(open), signal);
    for (const { output } of [...opened]) await output.end();
    signal?.throwIfAborted();
    publishTogether(opened.flatMap(({ destination }) => destination.staged ?? []));
    return result;
  } finally {
    signal?.removeEventListener("abort", cleanUp);
    cleanUp();
  }
}

/** Writes a whole table, and tells of any column whose type had to change. A failure leaves no partial file. */
export async function writeTable(
  target: Target | Output,
  data: Data,
  options: WriteOptions = {},
): Promise<readonly Warning[]> {
  checkOptions("writeTable", options, writeRules);
  if (OUTPUT in Object(target)) return writeWhole(target as Output, data, options);
  return withOutputs(async (open) => writeWhole(await open(target as Target), data, options), {
    signal: options.signal,
  });
}
