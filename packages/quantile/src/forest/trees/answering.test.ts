// The quick ways to answer, against the plain ones.
import { createRandom } from "@fair/core";
import { expect, test } from "vitest";
import { forest } from "../forest.js";
import { FactorReader } from "./factors.js";
import { findLeaves, positionOffsets, seenFolds } from "./trees.js";

const random = createRandom(1);
const below = (count) => Math.floor(count * random.uniform());

test.each([3, 40])("factors of %i cells are the sums of their leaves' entries, for many strata", (size) => {
  const [leaves, strata] = [20, 11];
  const counts = (each) => ({
    starts: Int32Array.from({ length: leaves + 1 }, (_, leaf) => leaf * each),
    entries: Int32Array.from({ length: leaves * each }, (_, at) => (below(0x8000) << 16) | ((at * 7) % size)),
    strata: Int32Array.from({ length: leaves * each }, () => below(strata)),
  });
  const factors = {
    floor: 0.1,
    units: Float64Array.from({ length: size }, random.uniform),
    shared: counts(2),
    own: counts(3),
  };
  const [reader, written] = [new FactorReader(factors), new Float64Array(size)];
  for (let row = 0; row < 200; row++) {
    const [own, stratum] = [Int32Array.from({ length: 1 + below(9) }, () => below(leaves)), below(strata)];
    const due = new Float64Array(size).fill(0.1);
    for (const part of [factors.shared, factors.own]) {
      for (const leaf of own) {
        for (let at = part.starts[leaf]; at < part.starts[leaf + 1]; at++) {
          const cell = part.entries[at] & 0xffff;
          if (part === factors.shared || part.strata[at] === stratum)
            due[cell] += ((part.entries[at] >> 16) * factors.units[cell]) / own.length;
        }
      }
    }
    reader.write(own, 0, own.length, stratum, written);
    expect([...written]).toEqual(Array.from(due, (factor) => expect.closeTo(factor, 8)));
  }
});

test("rows that go down together reach the leaves that each reaches alone", async () => {
  const count = 600;
  const [age, job] = [30, 6].map((size) => Float64Array.from({ length: count }, () => below(size)));
  const columns = [
    { name: "age", kind: "integer", values: age },
    { name: "job", kind: "nominal", levels: [..."abcdef"], values: job },
  ];
  const y = age.map((years, i) => (years % 10) * (job[i] % 3) + random.normal());
  const { trees, binnings } = (await forest().fit({ x: { rowCount: count, columns }, y }, { seed: 1 })).state;
  const offsets = positionOffsets(binnings);
  const parents = [60, 7].map((size) => ({ codes: Int32Array.from(age, () => below(size)) }));
  const alone = (row, tree) => {
    let at = trees.roots[tree];
    for (let split = trees.nodes[at]; split >= 0; split = trees.nodes[at]) {
      const code = parents[split >> 8].codes[row];
      const position = split >> 8 ? trees.positions[tree * offsets[2] + code] : code;
      at = trees.nodes[at + 1] + (position > (split & 255) ? 2 : 0);
    }
    return ~trees.nodes[at];
  };
  for (const folds of [undefined, Int32Array.from(age, () => below(8))]) {
    const unseen = (row) => [...trees.roots.keys()].filter((tree) => !folds || !((seenFolds(tree) >> folds[row]) & 1));
    const due = [...age.keys()].flatMap((row) => unseen(row).map((tree) => alone(row, tree)));
    expect([...findLeaves(trees, offsets, parents, count, folds)]).toEqual(due);
  }
});
