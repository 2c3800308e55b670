// npm installs a git URL by packing the repository's root, after running this script. It lays out the command in
// standalone/ with its locked dependencies as ordinary folders, so that workers find their files as usual.
import { rmSync } from "node:fs";
import { basename, join } from "node:path";
import { ROOT, runTool } from "../workspace.js";

// pnpm runs the same hook after every install in a checkout, where nothing is to be packed.
if (basename(process.env.npm_execpath ?? "") === "npm-cli.js") {
  const folder = join(ROOT, "standalone");
  const quiet = ["--ignore-scripts", "--loglevel=error", "--config.confirm-modules-purge=false"];
  runTool("pnpm", ["install", "--frozen-lockfile", "--filter=fair", "--filter=@fair/cli...", ...quiet]);
  runTool("turbo", ["run", "build", "--filter=@fair/cli", "--output-logs=errors-only"]);
  rmSync(folder, { recursive: true, force: true });
  // npm cannot pack pnpm's usual links, whether symbolic or hard.
  const copied = ["inject-workspace-packages=true", "node-linker=hoisted", "package-import-method=copy"].map(
    (setting) => `--config.${setting}`,
  );
  runTool("pnpm", ["--filter=@fair/cli", "deploy", "--prod", ...copied, ...quiet, folder]);
}
