// The built command as a process: what signals, pipes and limits do to it.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { BUILT_COMMAND, FIT, files, inScratchFolder, output, people, write } from "../testing/workspace.js";

describe.skipIf(process.platform === "win32")("a run that is cut short leaves no file", () => {
  inScratchFolder();
  const APPLY = [BUILT_COMMAND, "apply", "m.fair", "--rejects", "made/rejects.csv"];

  beforeAll(async () => {
    await output(`adapt ${FIT} --save m.fair`);
    write("long.csv", people(12_000));
    mkdirSync("made");
  });

  test("Ctrl-C", async () => {
    const child = spawn(process.execPath, APPLY);
    child.stdin.write(people(3000));
    await once(child.stdout, "data");
    expect(files("made")).toHaveLength(1);
    child.kill("SIGINT");
    expect([await once(child, "exit"), files("made")]).toEqual([[null, "SIGINT"], []]);
  });

  test("a closed pipe", async () => {
    const child = spawn(process.execPath, [...APPLY, "long.csv"]);
    child.stdout.destroy();
    const [[status], message] = await Promise.all([once(child, "exit"), child.stderr.toArray()]);
    expect([status, files("made")]).toEqual([1, []]);
    expect(String(message)).toMatch(/^fair: .*closed the pipe\.\n$/);
  });

  test("a limit on the size of files", () => {
    const command = [
      "-c",
      'ulimit -f 50; exec "$@"',
      "sh",
      process.execPath,
      ...APPLY,
      "long.csv",
      "--out",
      "made/t.csv",
    ];
    const { status, stderr } = spawnSync("sh", command, { encoding: "utf8" });
    expect([status, files("made")]).toEqual([1, []]);
    expect(stderr).toMatch(/^fair: Cannot write "made\/t.csv".*\n$/);
  });
});
