import { existsSync, readFileSync } from "node:fs";
import { parseGraph } from "@fair/graph";
import { describe, expect, it } from "vitest";
import { explainScore, transport } from "../index.js";

const file = (extension) => new URL(`../../../../../shared/data/law_school.${extension}`, import.meta.url);
const score = ({ UGPA, LSAT, race }) =>
  1 / (1 + Math.exp(5.004967 - 0.499737 * UGPA - 0.059558 * LSAT - 1.228233 * Number(race === "White")));

describe.skipIf(!existsSync(file("csv")))("counterfactual parity of Black law students", () => {
  it.each([
    ["exact", 0.37265, 0.37275],
    ["gaussian", 0.37235, 0.37245],
    ["sinkhorn", 0.36, 0.395],
    ["sequential", 0.36, 0.395],
  ])("by the %s method lies between %d and %d", async (method, least, most) => {
    const lines = readFileSync(file("csv"), "utf8").trim().split("\n").slice(1);
    const rows = lines
      .map((line) => line.split(","))
      .map(([, race, , LSAT, UGPA, , ZFYA]) => ({ race, LSAT, UGPA, ZFYA }));
    const roles = { protectedAttribute: "race", outcome: "ZFYA", graph: parseGraph(readFileSync(file("dag"), "utf8")) };
    const { data } = await transport(rows, { ...roles, method, from: "Black", to: "White", threads: 1 });
    const [black] = (await explainScore(rows, data, { ...roles, score })).groups;
    expect(black).toMatchObject({ group: "Black", rows: 1282 });
    expect(black.steps[0].change).toBeCloseTo(0.216, 3);
    expect(black.total).toBeGreaterThan(least);
    expect(black.total).toBeLessThan(most);
  });
});
