// npm installs a git URL by packing the repository's root, after running this script. It builds the command and puts
// its locked dependencies in apps/node_modules, where Node finds them from apps/cli, so workers need no bundling.
import { renameSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { ROOT, runTool } from "../workspace.js";

const QUIET = ["--ignore-scripts", "--loglevel=error", "--config.confirm-modules-purge=false"];
/** npm cannot pack pnpm's usual links, whether symbolic or hard. */
const AS_COPIES = [
  "--config.inject-workspace-packages=true",
  "--config.node-linker=hoisted",
  "--config.package-import-method=copy",
];

// The same hook runs after "pnpm install" and before "npx fair" in a checkout, where nothing is to be packed.
if (basename(process.env.npm_execpath ?? "") === "npm-cli.js" && process.env.npm_command !== "exec") {
  const [deployed, dependencies] = [join(ROOT, "out/deployed"), join(ROOT, "apps/node_modules")];
  for (const folder of [deployed, dependencies]) rmSync(folder, { recursive: true, force: true });
  runTool("pnpm", ["install", "--frozen-lockfile", "--filter=fair", "--filter=@fair/cli...", ...QUIET]);
  runTool("turbo", ["run", "build", "--filter=@fair/cli", "--output-logs=errors-only"]);
  runTool("pnpm", ["--filter=@fair/cli", "deploy", "--prod", ...AS_COPIES, ...QUIET, deployed]);
  renameSync(join(deployed, "node_modules"), dependencies);
  rmSync(deployed, { recursive: true });
}
