import { pathToFileURL } from "node:url";
import { afterAll, expect, test } from "vitest";
import { ROOT } from "../src/workspace.js";
import { expectGuideToWork, GUIDES } from "./guides.js";
import { expectMainJobToWork } from "./main-job.js";
import { firstBlock, Project } from "./project.js";

const REPOSITORY = pathToFileURL(ROOT.slice(0, -1)).href;
const [command, libraries] = [new Project(), new Project()];
afterAll(() => {
  command.remove();
  libraries.remove();
});

const followTheManual = (project, heading) =>
  project.run("env", `FAIR=${REPOSITORY}`, "bash", "-euc", firstBlock("docs/installing.md", "sh", heading));

test("npm installs a working command from the repository's URL", async () => {
  await followTheManual(command, "## The command, from git");
  await expectMainJobToWork(command, "node_modules/.bin/fair");
});

test("pnpm installs the libraries from the repository's URL", async () => {
  await followTheManual(libraries, "## The libraries, from git");
  libraries.write("example.js", firstBlock("packages/adapt/README.md", "js"));
  await libraries.run("node", "example.js");
  expect(libraries.read("pnpm-lock.yaml")).toContain("path:/packages/core");
});

// The other guides take minutes, and run on the same code from the tarballs.
test("with those two, the first guide runs", () => expectGuideToWork(GUIDES[0], libraries, command));
