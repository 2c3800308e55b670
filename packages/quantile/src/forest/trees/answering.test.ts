// The quick ways to answer, against the plain ones. Blocks of a few rows are answered without kernels.
import { createRandom } from "@fair/core";
import { expect, onTestFinished, test, vi } from "vitest";
import { takeFeatures } from "../../features.js";
import { forest } from "../forest.js";
import { lotteriesIn } from "../nominal/lottery.js";
import { FactorReader } from "./factors.js";
import { leafFinder, positionOffsets, seenFolds } from "./trees.js";

const random = createRandom(1);
const below = (count) => Math.floor(count * random.uniform());

test.each([
  [3, 2, 5],
  [3, 2, 200],
  [10, 3, 200],
  [3, 11, 200],
  [40, 2, 200],
])("factors of %i cells are the sums of their leaves' entries, for %i strata and %i rows", (size, strata, rows) => {
  const [leaves, used] = [20, 6];
  const counts = (each) => ({
    starts: Int32Array.from({ length: leaves + 1 }, (_, leaf) => leaf * each),
    entries: Int32Array.from({ length: leaves * each }, (_, at) => (below(0x8000) << 16) | ((at * 7) % size)),
    strata: Int32Array.from({ length: leaves * each }, () => below(strata)),
  });
  const units = Float64Array.from({ length: size }, random.uniform);
  const factors = { floor: 0.1, units, shared: counts(2), own: counts(3) };
  const block = {
    strata: Int32Array.from({ length: rows }, () => below(strata)),
    leaves: Int32Array.from({ length: rows * used }, () => below(leaves)),
  };
  const reader = new FactorReader(factors, strata);
  reader.open(block);
  for (let row = 0; row < rows; row++) {
    const due = new Float64Array(size).fill(0.1);
    for (const part of [factors.shared, factors.own]) {
      for (const leaf of block.leaves.subarray(row * used, (row + 1) * used)) {
        for (let at = part.starts[leaf]; at < part.starts[leaf + 1]; at++) {
          const cell = part.entries[at] & 0xffff;
          if (part === factors.shared || part.strata[at] === block.strata[row])
            due[cell] += ((part.entries[at] >> 16) * units[cell]) / used;
        }
      }
    }
    reader.read(row);
    expect([...reader.cells]).toEqual(Array.from(due, (factor) => expect.closeTo(factor, 8)));
  }
});

const ROWS = 600;
const [age, job] = [30, 6].map((size) => Float64Array.from({ length: ROWS }, () => below(size)));
const columns = [
  { name: "age", kind: "integer", values: age },
  { name: "job", kind: "nominal", levels: [..."abcdef"], values: job },
];

test.each([3, 600])(
  "%i rows reach the leaves that each reaches alone, whoever was asked about before",
  async (count) => {
    const y = age.map((years, i) => (years % 10) * (job[i] % 3) + random.normal());
    const { trees, binnings } = (await forest().fit({ x: { rowCount: ROWS, columns }, y }, { seed: 1 })).state;
    const [offsets, findLeaves] = [positionOffsets(binnings), leafFinder(trees, binnings)];
    const draw = (size) => Int32Array.from({ length: count }, () => below(size));
    const people = [60, 7].map((size) => ({ codes: draw(size) }));
    const twins = [people[0], { codes: people[1].codes.map((code, row) => (row % 3 ? code : below(7))) }];
    for (const folds of [undefined, draw(8), draw(8), undefined]) {
      for (const parents of [people, twins, twins]) {
        const alone = (row, tree) => {
          let at = trees.roots[tree];
          for (let split = trees.nodes[at]; split >= 0; split = trees.nodes[at]) {
            const code = parents[split >> 8].codes[row];
            const position = split >> 8 ? trees.positions[tree * offsets[2] + code] : code;
            at = trees.nodes[at + 1] + (position > (split & 255) ? 2 : 0);
          }
          return ~trees.nodes[at];
        };
        const unseen = (row) =>
          [...trees.roots.keys()].filter((tree) => !folds || !((seenFolds(tree) >> folds[row]) & 1));
        const due = [...people[0].codes.keys()].flatMap((row) => unseen(row).map((tree) => alone(row, tree)));
        expect([...findLeaves({ count, parents, folds })]).toEqual(due);
      }
    }
  },
);

test("a lottery has the table's chances among the levels that are held, and draws each as often", async () => {
  const levels = Array.from({ length: 70 }, (_, level) => `class ${level}`);
  const strata = Int32Array.from(age, () => below(2));
  const y = job.map((kind, i) => (below(5) ? 10 * kind + 4 * strata[i] + below(6) : below(70)));
  const x = { rowCount: ROWS, columns, strata };
  const model = await forest().fit({ x, y, target: { name: "y", kind: "nominal", levels } }, { seed: 1 });
  const held = [3, 7].map((step) => Float64Array.from(levels.keys()).filter((level) => level % step > 0));
  for (const rows of [x, { ...x, leaveOut: Int32Array.from(age.keys()) }]) {
    const [table, lottery] = [model.probabilities(rows), lotteriesIn(model)(rows, (stratum) => held[stratum])];
    for (let row = 0; row < ROWS; row += 60) {
      const kept = levels.map((_, level) => (held[strata[row]].includes(level) ? table[row * 70 + level] : 0));
      const total = kept.reduce((sum, chance) => sum + chance);
      const drawn = new Float64Array(70);
      for (let k = 0.5; k < 20_000; k++) drawn[lottery.draw(row, k / 20_000)] += 1 / 20_000;
      expect(levels.map((_, level) => lottery.chance(row, level))).toEqual(
        kept.map((p) => expect.closeTo(p / total, 9)),
      );
      expect([...drawn]).toEqual(kept.map((p) => (p === 0 ? 0 : expect.closeTo(p / total, 2.5))));
    }
  }
});

test("where WebAssembly is forbidden, a saved model gives the same bits", async () => {
  const x = { rowCount: ROWS, columns };
  const y = age.map((years, i) => (years % 10) * (job[i] % 3) + random.normal());
  const model = await forest().fit({ x, y }, { seed: 1 });
  const [saved, due] = [forest().save(model), model.cdf(x, y)];
  expect(model.form).toContain("trees");
  const refuse = vi.spyOn(WebAssembly, "Module").mockImplementation(
    class {
      constructor() {
        throw new Error("forbidden");
      }
    },
  );
  onTestFinished(() => refuse.mockRestore());
  vi.resetModules();
  const confined = (await import("../forest.js")).forest();
  expect(confined.load(saved, "3").cdf(x, y)).toEqual(due);
  expect(refuse).toHaveBeenCalledOnce();
  await expect(confined.fit({ x, y }, { seed: 1 })).rejects.toMatchObject({ code: "missing-dependency" });
});

test("a block's ranks and quantiles have the bits that each row gets alone, without kernels", async () => {
  const rowCount = 5000;
  const [kinds, strata] = [6, 3].map((size) => Int32Array.from({ length: rowCount }, () => below(size)));
  const x = { rowCount, columns: [{ ...columns[1], values: new Float64Array(kinds) }], strata };
  const y = Float64Array.from(kinds, (kind, i) => strata[i] + (kind % 2 ? 0 : 4 * below(2) - 2) + random.normal() / 3);
  const model = await forest().fit({ x, y }, { seed: 1 });
  expect(model.state.factors).toBeDefined();
  const u = y.map(random.uniform);
  const answer = (rows, values, levels) => [...model.cdfPair(rows, values, levels), model.quantile(rows, levels)];
  const together = answer(x, y, u);
  for (let row = 0; row < rowCount; row += 7) {
    const alone = answer(takeFeatures(x, [row]), y.slice(row, row + 1), u.slice(row, row + 1));
    expect(together.map((list) => list[row])).toEqual(alone.map(([value]) => value));
  }
});

test("strata and weights may come in any kind of list", async () => {
  const strata = Int32Array.from(age, () => below(2));
  const y = age.map((years, i) => (years % 10) * (job[i] % 3) * (1 + strata[i]) + random.normal());
  const answer = async (inStrata, inWeights) => {
    const x = { rowCount: ROWS, columns, strata: inStrata.from(strata) };
    return (await forest().fit({ x, y, weights: inWeights.from(job, (kind) => 1 + kind) }, { seed: 1 })).cdf(x, y);
  };
  const due = await answer(Int32Array, Float64Array);
  for (const kind of [Array, Uint8Array, Int32Array, Float64Array]) expect(await answer(kind, kind)).toEqual(due);
});
