import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { processorQuota } from "./processor-quota.js";

const version1 = (quota) => ({
  "cpu,cpuacct/cpu.cfs_quota_us": `${quota}\n`,
  "cpu,cpuacct/cpu.cfs_period_us": "100000\n",
});

test.each([
  ["a container with --cpus=1.5", "0::/\n", { "cpu.max": "150000 100000\n" }, 1.5],
  ["a container with no limit", "0::/\n", { "cpu.max": "max 100000\n" }, Infinity],
  ["a limit on the pod", "0::/pod/app\n", { "pod/cpu.max": "50000 25000\n", "pod/app/cpu.max": "400000 100000\n" }, 2],
  ["version 1, mounted at the container's group", "4:memory:/x\n3:cpu,cpuacct:/docker/abc\n", version1(300000), 3],
  ["version 1 with no limit", "3:cpu,cpuacct:/\n", version1(-1), Infinity],
  ["a system without control groups", "", {}, Infinity],
])("reads the quota of %s", (_, membership, limits, expected) => {
  const root = mkdtempSync(join(tmpdir(), "fair-quota-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const files = Object.entries(limits).map(([name, text]) => [`sys/fs/cgroup/${name}`, text]);
  for (const [name, text] of [["proc/self/cgroup", membership], ...files]) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
  expect(processorQuota(root)).toBe(expected);
});
