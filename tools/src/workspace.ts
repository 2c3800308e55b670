import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

/** The fields of a package.json that the tools read. */
export interface Manifest {
  readonly name: string;
  readonly version?: string;
  readonly private?: boolean;
  readonly bin?: Record<string, string>;
  readonly exports?: Record<string, { readonly types: string }>;
  readonly dependencies?: Record<string, string>;
  readonly devDependencies?: Record<string, string>;
  readonly peerDependencies?: Record<string, string>;
  readonly optionalDependencies?: Record<string, string>;
}

export interface Package {
  /** Relative to the repository's root. */
  readonly folder: string;
  readonly manifest: Manifest;
}

export const ROOT: string = fileURLToPath(new URL("../..", import.meta.url));

/** The repository's files that match git's patterns, with those not yet committed. */
export function listFiles(...patterns: string[]): string[] {
  const list = (...flags: string[]): string[] =>
    execFileSync("git", ["ls-files", "-z", ...flags, "--", ...patterns], { cwd: ROOT, encoding: "utf8" }).split("\0");
  // Each list ends with an empty name, which this drops too.
  const deleted = new Set(list("--deleted"));
  return list("--cached", "--others", "--exclude-standard")
    .filter((file) => !deleted.has(file))
    .sort();
}

export function readManifest(folder: string): Manifest {
  return JSON.parse(readFileSync(join(ROOT, folder, "package.json"), "utf8"));
}

export function listPackages(): Package[] {
  return listFiles(":(glob)packages/*/package.json", ":(glob)apps/*/package.json")
    .map(dirname)
    .map((folder) => ({ folder, manifest: readManifest(folder) }));
}

export function listPublicPackages(): Package[] {
  return listPackages().filter(({ manifest }) => !manifest.private);
}

/**
 * Runs the program of one of the root's dependencies, showing its output. Throws if it fails.
 * Its script goes to Node directly: on Windows, the shims in node_modules/.bin need a shell, which would split paths.
 */
export function runTool(packageName: string, args: readonly string[]): void {
  const folder = join("node_modules", packageName);
  const [script] = Object.values(readManifest(folder).bin ?? {});
  execFileSync(process.execPath, [join(ROOT, folder, script), ...args], { cwd: ROOT, stdio: "inherit" });
}

/** Prints a check's findings, and fails the process if there are any. */
export function reportProblems(problems: readonly string[]): void {
  for (const problem of problems) console.error(problem);
  if (problems.length > 0) process.exitCode = 1;
}
