import { createRandom, deriveSeed } from "@fair/core";
import { countBelow } from "@fair/core/internal";
import { FOLDS } from "../sample.js";
import { sequence } from "../vectors.js";
import { layOutSlots, POSITIONS, type Slots } from "./bins.js";
import { classScores, slotMeans } from "./responses.js";
import { type Split, splitRows } from "./split.js";
import { type Plantation, type Tree, WHOLE_LEAF } from "./tree.js";

/** Consecutive trees take consecutive parts of one shuffle of the folds, so each fold is left out equally often. */
function foldsSeen({ seed, foldsPerTree }: Plantation, index: number): number {
  const perShuffle = Math.floor(FOLDS / foldsPerTree);
  const random = createRandom(deriveSeed(seed, "folds", Math.floor(index / perShuffle)));
  const keys = Array.from({ length: FOLDS }, () => random.uniform());
  const shuffled = sequence(FOLDS).sort((a, b) => keys[a] - keys[b]);
  const from = (index % perShuffle) * foldsPerTree;
  return shuffled.subarray(from, from + foldsPerTree).reduce((seen, fold) => seen | (1 << fold), 0);
}

/** The rows of the given folds, root after root, and where each root's rows end. */
function drawRows({ starts }: Plantation, seen: number, rows: Int32Array): { rows: Int32Array; ends: number[] } {
  const ends: number[] = [];
  let count = 0;
  for (let run = 0; run < starts.length - 1; run++) {
    const fold = run % FOLDS;
    if ((seen >> fold) & 1) for (let row = starts[run]; row < starts[run + 1]; row++) rows[count++] = row;
    if (fold === FOLDS - 1) ends.push(count);
  }
  return { rows: rows.subarray(0, count), ends };
}

/** Lines each nominal parent's levels up by their mean score, so that it splits like a number. */
function lineUpLevels(plantation: Plantation, rows: Int32Array, scores: Float64Array): Slots {
  const { binnings } = plantation;
  const layout = layOutSlots(binnings);
  if (layout.levelCount === 0) return layout;
  const nominal = sequence(binnings.length).filter((parent) => !binnings[parent].cuts);
  const means = slotMeans(plantation, rows, nominal, layout.levelCount, scores);
  for (const parent of nominal) {
    const { size } = binnings[parent];
    const start = layout.starts[parent];
    const sorted = means.slice(start, start + size).sort();
    const squeeze = Math.min(1, POSITIONS / size);
    for (let slot = start; slot < start + size; slot++)
      layout.positions[slot] = countBelow(sorted, means[slot]) * squeeze;
  }
  return layout;
}

/** Reduces each leaf to the shares of its classes, so that prediction never visits a training row. Counts the entries. */
function summarizeLeaves(
  plantation: Plantation,
  rows: Int32Array,
  { nodes, order }: Split,
  entries: Int32Array,
): number {
  const { classes, weights } = plantation;
  const totals = new Float64Array(plantation.classCount);
  let count = 0;
  for (let at = 0; at < nodes.length; at += 2) {
    if (nodes[at] >= 0) continue;
    const start = count;
    let weight = 0;
    for (let i = ~nodes[at], end = nodes[at + 1]; i < end; i++) {
      const row = rows[order[i]];
      const found = classes[row];
      entries[count] = found;
      count += Number(totals[found] === 0);
      totals[found] += weights[row];
      weight += weights[row];
    }
    for (let entry = start; entry < count; entry++) {
      const found = entries[entry];
      entries[entry] = (found << 16) | ((WHOLE_LEAF * totals[found]) / weight + 0.5);
      totals[found] = 0;
    }
    nodes[at] = ~start;
    nodes[at + 1] = count;
  }
  return count;
}

/** A function that grows the tree with a given index, which depends on no other tree. */
export function treeGrower(plantation: Plantation): (index: number) => Tree {
  const drawn = new Int32Array(plantation.classes.length);
  const room = new Int32Array(plantation.classes.length + 1);
  return (index) => {
    const seed = deriveSeed(plantation.seed, "tree", index);
    const seen = foldsSeen(plantation, index);
    const { rows, ends } = drawRows(plantation, seen, drawn);
    const scores = classScores(plantation, rows, createRandom(seed));
    const { positions, levelCount } = lineUpLevels(plantation, rows, scores[0]);
    const split = splitRows(plantation, { rows, ends, table: positions, scores, seed });
    const entries = room.slice(0, summarizeLeaves(plantation, rows, split, room));
    return { seen, positions: positions.slice(0, levelCount), nodes: split.nodes, entries };
  };
}
