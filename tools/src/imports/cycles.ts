import { posix } from "node:path";

/** The file that a relative specifier names. TypeScript's sources are imported by the names of their outputs. */
function resolveImport(file: string, specifier: string, files: ReadonlyMap<string, unknown>): string[] {
  if (!specifier.startsWith(".")) return [];
  const path = posix.join(posix.dirname(file), specifier);
  return [path, path.replace(/\.js$/, ".ts"), path.replace(/\.js$/, ".tsx")]
    .filter((each) => files.has(each))
    .slice(0, 1);
}

/**
 * Rings of files that import each other, each listed from a file back to itself, given every file's specifiers.
 * Removing the last import of each ring leaves none. Rings through packages are ruled out by the import table.
 */
export function findCycles(specifiers: ReadonlyMap<string, readonly string[]>): string[][] {
  const cycles: string[][] = [];
  const finished = new Set<string>();
  const visit = (file: string, path: readonly string[]): void => {
    if (path.includes(file)) cycles.push([...path.slice(path.indexOf(file)), file]);
    else if (!finished.has(file)) {
      const imported = specifiers.get(file)?.flatMap((specifier) => resolveImport(file, specifier, specifiers));
      for (const next of new Set(imported)) visit(next, [...path, file]);
      finished.add(file);
    }
  };
  for (const file of specifiers.keys()) visit(file, []);
  return cycles;
}
