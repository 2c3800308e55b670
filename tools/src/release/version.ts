// Applies the pending changesets. The root follows by hand: it is the package that npm installs from git, and
// changesets leaves a workspace's root alone.
import { readManifest, runTool } from "../workspace.js";

runTool("@changesets/cli", ["version"]);
runTool("pnpm", ["pkg", "set", `version=${readManifest("apps/cli").version}`]);
