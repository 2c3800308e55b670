import { randomBytes } from "node:crypto";
import { constants, linkSync, readdirSync, renameSync, rmSync, type Stats, write } from "node:fs";
import { access, type FileHandle, open, readlink, realpath, stat } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { promisify } from "node:util";
import { createFor, type Readers } from "./readers.js";

/** One place that bytes go to. */
export interface Destination {
  write(bytes: Uint8Array): Promise<void>;
  /** Finishes writing. A file is not yet under its own name. */
  close(): Promise<void>;
  /** Lets go of the destination after a failure. */
  abandon(): void;
  /** Present for a regular file. */
  readonly staged?: StagedFile;
}

/** A file under a temporary name. Each step is synchronous, so that no signal handler runs between two files. */
export class StagedFile {
  readonly path: string;
  readonly temporary: string;
  #backup: string | undefined;
  #isNew = false;

  constructor(path: string) {
    this.path = path;
    this.temporary = join(dirname(path), `.fair-${randomBytes(8).toString("hex")}.tmp`);
  }

  publish(): void {
    try {
      linkSync(this.path, `${this.temporary}.old`);
      this.#backup = `${this.temporary}.old`;
    } catch (error) {
      // A file system without hard links cannot bring the old file back, but can still replace it.
      this.#isNew = (error as NodeJS.ErrnoException).code === "ENOENT";
    }
    renameSync(this.temporary, this.path);
  }

  /** Undoes `publish`. */
  retract(): void {
    if (this.#backup) renameSync(this.#backup, this.path);
    else if (this.#isNew) rmSync(this.path, { force: true });
  }

  clean(): void {
    rmSync(this.temporary, { force: true });
    if (this.#backup) rmSync(this.#backup, { force: true });
  }
}

/** The temporary files of other runs. A folder may allow writing and not listing, and then none are known. */
export function leftoversIn(folder: string): string[] {
  try {
    return readdirSync(folder)
      .filter((name) => /^\.fair-[0-9a-f]{16}\.tmp(\.old)?$/.test(name))
      .map((name) => join(folder, name));
  } catch {
    return [];
  }
}

export function streamDestination(stream: NodeJS.WritableStream): Destination {
  // The callback of `write` gets the error too; without a listener the event would end the process.
  const ignore = (): void => {};
  stream.on("error", ignore);
  return {
    write: (bytes) => new Promise((done, fail) => stream.write(bytes, (error) => (error ? fail(error) : done()))),
    close: async () => void stream.off("error", ignore),
    abandon: ignore,
  };
}

/** Opening /dev/stdout again would empty a file that the shell appends to, and fails on a socket. */
function descriptorDestination(descriptor: number): Destination {
  const writeAll = async (bytes: Uint8Array): Promise<void> => {
    for (let at = 0; at < bytes.length; ) {
      try {
        at += (await promisify(write)(descriptor, bytes.subarray(at))).bytesWritten;
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== "EAGAIN") throw error;
        await delay(1);
      }
    }
  };
  return { write: writeAll, close: async () => {}, abandon: () => {} };
}

function handleDestination(file: FileHandle, staged?: StagedFile): Destination {
  return {
    staged,
    write: (bytes) => file.writeFile(bytes),
    async close(): Promise<void> {
      // Some file systems report a full disk only now.
      if (staged) await file.datasync();
      await file.close();
    },
    abandon: () => void file.close().catch(() => {}),
  };
}

function descriptorOf(path: string): number | undefined {
  const [, name, number] = /^\/(?:dev\/(stdout|stderr)|(?:dev|proc\/self)\/fd\/(\d+))$/.exec(path) ?? [];
  if (name) return name === "stdout" ? 1 : 2;
  return number ? Number(number) : undefined;
}

/** Where a path's links lead, even if no file is there yet. */
async function followLinks(path: string): Promise<string> {
  if (descriptorOf(path) !== undefined) return path;
  const folder = await realpath(dirname(path));
  const link = await readlink(path).catch(() => undefined);
  return link === undefined ? join(folder, basename(path)) : followLinks(resolve(folder, link));
}

async function statIfPresent(path: string): Promise<Stats | undefined> {
  try {
    return await stat(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT" && /[^/\\]$/.test(path)) return undefined;
    throw error;
  }
}

/** `onStaged` learns of a temporary file before it exists, so that it can be removed at any moment. */
export async function openDestination(
  path: string,
  readers: Readers,
  onStaged: (file: StagedFile) => void,
): Promise<Destination> {
  const existing = await statIfPresent(path);
  const real = await followLinks(path);
  const descriptor = descriptorOf(real);
  if (descriptor !== undefined) return descriptorDestination(descriptor);
  if (existing && !existing.isFile()) return handleDestination(await open(path, "w"));
  if (existing) await access(real, constants.W_OK);
  const staged = new StagedFile(real);
  onStaged(staged);
  return handleDestination(await createFor(readers, staged.temporary, existing), staged);
}
