import { existsSync, readFileSync } from "node:fs";
import { parseGraph } from "@fair/graph";
import { describe, expect, it } from "vitest";
import { exactTransport, explainScore, gaussianMap, transport } from "../index.js";

const file = (extension) => new URL(`../../../../../shared/data/law_school.${extension}`, import.meta.url);
const score = ({ UGPA, LSAT, race }) =>
  1 / (1 + Math.exp(5.004967 - 0.499737 * UGPA - 0.059558 * LSAT - 1.228233 * Number(race === "White")));

describe.skipIf(!existsSync(file("csv")))("counterfactual parity of Black law students", () => {
  const students = () => {
    const lines = readFileSync(file("csv"), "utf8").trim().split("\n").slice(1);
    return lines.map((line) => line.split(",")).map(([, race, , LSAT, UGPA, , ZFYA]) => ({ race, LSAT, UGPA, ZFYA }));
  };
  const parity = async (method) => {
    const rows = students();
    const roles = { protectedAttribute: "race", outcome: "ZFYA", graph: parseGraph(readFileSync(file("dag"), "utf8")) };
    const { data } = await transport(rows, { ...roles, method, from: "Black", to: "White", threads: 1 });
    const [black] = (await explainScore(rows, data, { ...roles, score })).groups;
    expect(black).toMatchObject({ group: "Black", rows: 1282 });
    expect(black.steps[0].change).toBeCloseTo(0.216, 3);
    return black.total;
  };
  const OPTIMAL = [
    ["exact", 0.3727],
    ["gaussian", 0.3724],
  ];

  it.each(["sinkhorn", "sequential"])("by the %s method lies between 0.36 and 0.395", async (method) => {
    expect(Math.abs((await parity(method)) - 0.3775)).toBeLessThan(0.0175);
  });

  it.each(OPTIMAL)("by the %s method is the bare map's %d to three decimals", async (method, bare) => {
    expect(await parity(method)).toBeCloseTo(bare, 3);
  });

  // Twins get marks that exist, such as a UGPA in tenths, which costs 0.0002. The published figures are unrounded.
  it.each(OPTIMAL)("of the unrounded %s map is %d to four decimals", async (method, bare) => {
    const [black, white] = ["Black", "White"].map((group) =>
      students().flatMap(({ race, UGPA, LSAT }) => (race === group ? [[Number(UGPA), Number(LSAT)]] : [])),
    );
    const { map } = await (method === "exact" ? exactTransport : gaussianMap)(black, white);
    const scoreAs = (race, [UGPA, LSAT]) => score({ race, UGPA, LSAT });
    const total = black.reduce((sum, marks) => sum + scoreAs("White", map(marks)) - scoreAs("Black", marks), 0);
    expect(total / black.length).toBeCloseTo(bare, 4);
  });
});
