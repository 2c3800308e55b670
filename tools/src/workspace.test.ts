import { execFileSync } from "node:child_process";
import { expect, test, vi } from "vitest";
import { runTool } from "./workspace.js";

vi.mock("node:child_process", { spy: true });

test.each(["pnpm", "turbo", "@changesets/cli"])("%s is started by Node, with no shim, as Windows needs", (name) => {
  runTool(name, ["--version"]);
  expect(execFileSync.mock.lastCall.slice(0, 2)).toEqual([
    process.execPath,
    [expect.not.stringContaining(".bin"), "--version"],
  ]);
});
