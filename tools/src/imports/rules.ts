import { posix } from "node:path";
import type { Package } from "../workspace.js";

/** What each library may import of ours. Apps, docs and examples may import any library. */
const IMPORT_TABLE: Record<string, readonly string[]> = {
  "@fair/graph": [],
  "@fair/core": [],
  "@fair/quantile": ["@fair/core"],
  "@fair/transport": ["@fair/core", "@fair/graph", "@fair/quantile"],
  "@fair/adapt": ["@fair/core", "@fair/graph", "@fair/quantile", "@fair/transport", "@fair/metrics"],
  "@fair/metrics": ["@fair/core"],
  "@fair/plot": ["@fair/core", "@fair/graph"],
  "@fair/io": ["@fair/core"],
};

const isLibrary = ({ folder }: Package): boolean => folder.startsWith("packages/");

function declaredBy({ manifest }: Package): string[] {
  const { dependencies, devDependencies, peerDependencies, optionalDependencies } = manifest;
  return Object.keys({ ...dependencies, ...devDependencies, ...peerDependencies, ...optionalDependencies });
}

/** The ways in which a package's declared dependencies break the table. */
export function dependencyProblems(owner: Package): string[] {
  if (!isLibrary(owner)) return [];
  const row = IMPORT_TABLE[owner.manifest.name];
  if (!row) return [`${owner.folder}: it has no row in the import table`];
  return declaredBy(owner)
    .filter((name) => name.startsWith("@fair/") && !row.includes(name))
    .map((name) => `${owner.folder}/package.json: its row in the import table does not name ${name}`);
}

/** Why `file` may not import `specifier`, if it may not. An import must be declared, which ties it to the table. */
export function importProblem(file: string, specifier: string, packages: readonly Package[]): string | undefined {
  const ownerOf = (path: string): Package | undefined => packages.find(({ folder }) => path.startsWith(`${folder}/`));
  const owner = ownerOf(file);
  if (specifier.startsWith(".")) {
    const target = ownerOf(posix.join(posix.dirname(file), specifier));
    return target && target !== owner ? `it reaches into ${target.folder}, past its entry points` : undefined;
  }
  if (!specifier.startsWith("@fair/")) return undefined;
  const name = specifier.split("/", 2).join("/");
  const entry = `.${specifier.slice(name.length)}`;
  const target = packages.find(({ manifest }) => manifest.name === name);
  if (!target?.manifest.exports?.[entry]) return "no package's exports name it";
  if (entry === "./internal" && (!owner || owner.manifest.private)) return "it is for the published packages only";
  if (!owner || owner === target || declaredBy(owner).includes(name)) return undefined;
  return `${owner.folder}/package.json does not declare ${name}`;
}
