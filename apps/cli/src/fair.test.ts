// The built command as a process: what signals, pipes and limits do to it.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, openSync, statSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import {
  BUILT_COMMAND,
  FIT,
  fair,
  files,
  inScratchFolder,
  output,
  people,
  ROLES,
  read,
  write,
} from "../testing/workspace.js";

describe.skipIf(process.platform === "win32")("a run that is cut short leaves no file", () => {
  inScratchFolder();
  const APPLY = [BUILT_COMMAND, "apply", "m.fair", "--rejects", "made/rejects.csv"];

  beforeAll(async () => {
    await output(`adapt ${FIT} --save m.fair`);
    write("long.csv", people(12_000));
    mkdirSync("made");
  });

  test
    .skipIf(!existsSync("/dev/full"))
    .for([
      "apply m.fair people.csv --out",
      `adapt ${FIT} --save`,
      "graph people.dag --out",
      "drift m.fair people.csv --save-state",
    ])("a summary that cannot be printed: %s", (line) => {
    write("older", "as it was");
    const args = [BUILT_COMMAND, ...line.split(" "), "older", "--json"];
    const { status, stderr } = spawnSync(process.execPath, args, {
      stdio: ["ignore", openSync("/dev/full", "w"), "pipe"],
    });
    expect([status, read("older")]).toEqual([1, "as it was"]);
    expect(String(stderr)).toMatch(/^fair: .*(full|space)/m);
  });

  test("but for SIGKILL, whose file the next run names", async () => {
    mkdirSync("killed");
    const child = spawn(process.execPath, [...APPLY.slice(0, -1), "killed/rejects.csv"]);
    child.stdin.write(people(3000));
    await once(child.stdout, "data");
    child.kill("SIGKILL");
    await once(child, "exit");
    const [left] = files("killed");
    const { status, err } = await fair("apply m.fair people.csv --out killed/a.csv --rejects killed/b.csv --quiet");
    expect([status, files("killed")]).toEqual([0, [left, "a.csv", "b.csv"]]);
    expect(err.trim().split("\n")).toEqual([expect.stringContaining(`${left}", which may hold personal data`)]);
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

describe.skipIf(process.platform !== "linux")("a process", () => {
  inScratchFolder();
  const shell = (script) =>
    spawnSync("sh", ["-c", `fair() { "${process.execPath}" "${BUILT_COMMAND}" "$@"; }; ${script}`], {
      encoding: "utf8",
    });

  test("under a limit on virtual memory names a remedy that works", () => {
    const fit = `fair adapt people.csv ${ROLES} --out limited.csv --quiet`;
    const { status, stderr } = shell(`ulimit -v 8000000; ${fit}`);
    const [remedy = ""] = /NODE_OPTIONS=[\w-]+/.exec(stderr) ?? [];
    // Newer versions of V8 may need none.
    expect(status).toBe(remedy ? 2 : 0);
    expect(shell(`ulimit -v 8000000; export ${remedy}; ${fit}`).status).toBe(0);
  });

  test("refuses a table that would fill its heap, leaves no file, and can still stream it", async () => {
    await output(`adapt ${FIT} --save m.fair`);
    write("large.csv", people(400) + people(400).replace(/.*\n/, "").repeat(500));
    mkdirSync("large");
    const small = "export NODE_OPTIONS=--max-old-space-size=64";
    const { status, stderr } = shell(`${small}; fair adapt large.csv ${ROLES} --out large/twins.csv`);
    expect([status, files("large")]).toEqual([2, []]);
    expect(stderr).toMatch(/^fair: .*half of Node's heap of 64 MiB.*--max-old-space-size=256.*\n$/);
    expect(shell(`${small}; fair apply m.fair large.csv --out large/twins.csv`).status).toBe(0);
  });

  test("keeps what it makes from a private file private", () => {
    const { status } = shell(`set -e; umask 022; mkdir private; cp people.csv own.csv; chmod 600 own.csv; cd private
      fair adapt ../own.csv --order group,x --baseline a --id id --learner linear --out t.csv --save m.fair --report r.html
      fair adapt - --order group,x --baseline a --learner linear --out piped.csv < ../own.csv
      fair apply m.fair ../people.csv --out new.csv --rejects rejects.csv
      fair drift m.fair ../people.csv --save-state state.json
      fair adapt ../people.csv --order group,x --baseline a --learner linear --out ../open.csv`);
    const modeOf = (path) => statSync(path).mode & 0o777;
    expect([status, modeOf("open.csv")]).toEqual([0, 0o644]);
    expect(files("private").map((name) => modeOf(`private/${name}`))).toEqual(new Array(7).fill(0o600));
  });
});
