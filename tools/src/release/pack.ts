// Packs every public package from a clean build, into the folder given or out/packages.
import { rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { listPublicPackages, ROOT, runTool } from "../workspace.js";

const destination = resolve(ROOT, process.argv[2] ?? "out/packages");
const packages = listPublicPackages();
const filters = packages.map(({ manifest }) => `--filter=${manifest.name}`);

// The compiler never deletes the output of a source file that is gone, and turbo's cache would bring it back.
for (const { folder } of packages) rmSync(join(ROOT, folder, "dist"), { recursive: true, force: true });
runTool("turbo", ["run", "build", "--force", "--output-logs=errors-only", ...filters]);
runTool("pnpm", [...filters, "--silent", "--config.ignore-scripts=true", "pack", "--pack-destination", destination]);
console.log(`Packed ${packages.length} packages into ${destination}`);
