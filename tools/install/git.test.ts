import { pathToFileURL } from "node:url";
import { afterEach, beforeEach, expect, test } from "vitest";
import { ROOT } from "../src/workspace.js";
import { expectMainJobToWork } from "./main-job.js";
import { firstBlock, Project } from "./project.js";

const REPOSITORY = pathToFileURL(ROOT.slice(0, -1)).href;
let project = null;

beforeEach(() => {
  project = new Project();
});
afterEach(() => project.remove());

const followTheManual = (heading) =>
  project.run("env", `FAIR=${REPOSITORY}`, "bash", "-euc", firstBlock("docs/installing.md", "sh", heading));

test("npm installs a working command from the repository's URL", async () => {
  await followTheManual("## The command, from git");
  await expectMainJobToWork(project, "node_modules/.bin/fair");
});

test("pnpm installs the libraries from the repository's URL", async () => {
  await followTheManual("## The libraries, from git");
  project.write("example.js", firstBlock("packages/adapt/README.md", "js"));
  await project.run("node", "example.js");
  expect(project.read("pnpm-lock.yaml")).toContain("path:/packages/core");
});
