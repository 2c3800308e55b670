// A container's limit on processor time, from Linux's control groups. Node 20 counts the host's cores instead.
import { readFileSync } from "node:fs";
import { posix } from "node:path";

function read(file: string): string {
  try {
    return readFileSync(file, "utf8");
  } catch {
    // Other systems have no such file, and a group has only those of its own version.
    return "";
  }
}

/** "No limit" is spelled `max` in version 2 of control groups, and -1 in version 1. */
function quotaIn(folder: string): number {
  const limit =
    read(`${folder}/cpu.max`) || `${read(`${folder}/cpu.cfs_quota_us`)} ${read(`${folder}/cpu.cfs_period_us`)}`;
  const [quota, period] = limit.trim().split(/\s+/).map(Number);
  return quota > 0 && period > 0 ? quota / period : Infinity;
}

function withAncestors(group: string): string[] {
  return group === "/" ? [group] : [group, ...withAncestors(posix.dirname(group))];
}

/** How many processors' worth of time this process may use: the least that its group or one above it allows. */
export function processorQuota(root: string = ""): number {
  const memberships = read(`${root}/proc/self/cgroup`).matchAll(/^\d+:([^:]*):(\/.*)$/gm);
  const folders = [...memberships]
    .filter(([, controllers]) => controllers === "" || controllers.split(",").includes("cpu"))
    .flatMap(([, controllers, group]) =>
      withAncestors(group).map((each) => `${root}/sys/fs/cgroup/${controllers}${each}`),
    );
  return Math.min(...folders.map(quotaIn));
}
