import { graphFromTiers } from "@fair/graph";
import { expect, test } from "vitest";
import { correlation, movedOf, simulate } from "../testing/populations.js";
import { adapt, adjustedGap, bootstrap, fitQuality } from "./index.js";

// Job and hours share a hidden cause, which links them by 0.5 in the baseline and by -0.5 in the other group.
const { rows } = simulate(3000, (a, e) => {
  const [job, hours] = [e[1] + e[2] - a, (a ? -e[1] : e[1]) + e[3] - a];
  return { job, hours, y: job + hours + e[4] };
});
const tiers = ["group", ["job", "hours"], "y"];
const roles = { protectedAttribute: "group", baseline: "base", id: "id", outcome: "y" };

test("twins have the baseline's link within a tier", async () => {
  const { data } = await adapt(rows, { ...roles, tiers, siblings: "graph" });
  expect(Math.abs(correlation(movedOf(data, rows), "job", "hours") - 0.5)).toBeLessThan(0.08);
});

test.each([
  [fitQuality, { folds: 2 }],
  [bootstrap, { replicates: 2 }],
  [adjustedGap, { resolving: ["hours"] }],
])("tiers stand for their graph (%#)", async (call, options) => {
  const graph = graphFromTiers(tiers, { hiddenCauses: true, resolving: options.resolving });
  const [some, shared] = [rows.slice(0, 200), { ...roles, ...options }];
  expect(JSON.stringify(await call(some, { ...shared, tiers }))).toBe(
    JSON.stringify(await call(some, { ...shared, graph })),
  );
  await expect(call(some, { ...shared, tiers, graph })).rejects.toThrow("not both");
});
