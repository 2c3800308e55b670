// Who may read a file that is made from others: nobody who could not read them all.
import type { Stats } from "node:fs";
import { type FileHandle, open, readdir, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const [GROUP, OTHERS] = [0o070, 0o007];

export interface Readers {
  /** The permissions that an output may have. */
  readonly mask: number;
  /** The group that those of `mask` are meant for, if the inputs are not open to all. */
  readonly gid?: number;
}

/** A pipe's permissions say nothing of its data, and a path that cannot be examined fails where it is read. */
async function statsOf(path: string | URL, isPart: boolean = false): Promise<Stats[]> {
  const stats = await stat(path).catch(() => undefined);
  if (!stats?.isDirectory()) return stats?.isFile() ? [stats] : [];
  const names = isPart ? [] : await readdir(path, { recursive: true }).catch(() => []);
  const folder = typeof path === "string" ? path : fileURLToPath(path);
  return [stats, ...(await Promise.all(names.map((name) => statsOf(join(folder, name), true)))).flat()];
}

export async function readersOf(inputs: readonly (string | URL)[]): Promise<Readers> {
  const all = (await Promise.all(inputs.map((path) => statsOf(path)))).flat();
  const closed = all.filter(({ mode }) => (mode & 0o044) !== 0o044);
  if (closed.length === 0) return { mask: 0o777 };
  const [{ gid }] = closed;
  const isShared = closed.every((stats) => stats.mode & 0o040 && stats.gid === gid);
  return isShared ? { mask: 0o777 & ~OTHERS, gid } : { mask: 0o777 & ~OTHERS & ~GROUP };
}

/** Makes a file for these readers. It keeps the mode of the one that it `replaces`, and otherwise follows the umask. */
export async function createFor({ mask, gid }: Readers, path: string, replaces?: Stats): Promise<FileHandle> {
  const create = (mode: number): Promise<FileHandle> => open(path, "wx", mode);
  const wanted = (replaces?.mode ?? 0o666) & mask;
  let file = await create(wanted);
  const made = await file.stat();
  let mode = replaces ? wanted : made.mode & mask;
  if (gid !== undefined && gid !== made.gid) {
    // Somebody of the wrong group may have opened it already, so it is made again, closed until it has changed hands.
    await file.close();
    await rm(path);
    file = await create(wanted & ~GROUP);
    await file.chown(-1, gid).catch(() => {
      mode &= ~GROUP;
    });
  }
  // A file system without modes may refuse, which is harmless.
  await file.chmod(mode).catch(() => {});
  return file;
}
