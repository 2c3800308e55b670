import { deriveSeed } from "@fair/core";
import { checkpoint, defaultThreads, WorkerPool } from "@fair/core/internal";
import { takeValues } from "../../features.js";
import { spawnWorker } from "../../spawn.js";
import type { TreeTasks } from "../../worker.js";
import { takeClasses } from "../histogram/marginal.js";
import type { Settings } from "../options.js";
import { FOLDS, type Sample, takeRows } from "../sample.js";
import { clamp } from "../search.js";
import { scaled, sortByKey, sum } from "../vectors.js";
import { chooseBinning, layOutSlots, positionsOf, slotRows } from "./bins.js";
import { treeGrower } from "./grow.js";
import type { Ensemble, Plantation, Tree } from "./tree.js";

/** By default the trees together see about this many rows. Large samples need few trees, as their leaves are large. */
const ROWS_IN_ALL_TREES = 150_000;
/** Up to this many rows a tree sees half of them. Beyond, its rows grow with the square root of the sample's. */
const MOST_HALVED_ROWS = 30_000;
/** Rows times parents times trees below which starting workers costs more than it saves. */
const LEAST_PARALLEL_WORK = 2e7;
/** With fewer trees, a training row has too few that did not see it. With more, answers hardly change. */
const TREES = { fewest: 24, most: 64 };
/**
 * The gain, in variances of the node, that a split must reach. Chance gives about 5 somewhere. Trees by stratum split
 * on less, since they are there to remove bias.
 */
const LEAST_GAIN = { pooled: 4, separate: 2 };
const LEAF_ROWS = 5;
const MOST_DEPTH = 64;

/** What the trees are to predict. */
export interface Classes {
  readonly classes: Uint16Array;
  readonly classCount: number;
  readonly ordered: boolean;
}

function rootsAndFolds({ strata, folds }: Sample): Int32Array {
  const keys = new Int32Array(folds.length);
  for (let row = 0; row < keys.length; row++) keys[row] = strata[row] * FOLDS + folds[row];
  return keys;
}

function plan(sample: Sample, target: Classes, settings: Settings, pooled: boolean): Plantation {
  const binnings = sample.columns.map(chooseBinning);
  const rowsPerEffectiveRow = sample.count / sum(sample.weights);
  const width = binnings.length;
  const keys = pooled ? sample.folds : rootsAndFolds(sample);
  // A tree then reads a few long runs of memory.
  const { order, starts } = sortByKey(keys, (pooled ? 1 : sample.strataCount) * FOLDS);
  const sorted = takeRows(sample, order);
  const layout = layOutSlots(binnings);
  const slots = slotRows(binnings, layout.starts, sorted);
  // A spread would give each plantation a new hidden class, and the hot loops would be compiled again for each.
  return {
    classCount: target.classCount,
    ordered: target.ordered,
    classes: takeClasses(target.classes, order),
    binnings,
    slots,
    bins: positionsOf(slots, layout),
    weights: scaled(takeValues(sample.weights, order), rowsPerEffectiveRow),
    starts,
    foldsPerTree: clamp(Math.round((FOLDS / 2) * Math.sqrt(MOST_HALVED_ROWS / sample.count)), 2, FOLDS / 2),
    featuresPerSplit: settings.featuresPerSplit ?? Math.max(2, Math.ceil(width / 2)),
    leafSize: settings.leafSize ?? LEAF_ROWS,
    maxDepth: settings.maxDepth ?? MOST_DEPTH,
    leastGain: (pooled ? LEAST_GAIN.pooled : LEAST_GAIN.separate) * rowsPerEffectiveRow,
    seed: deriveSeed(settings.seed, pooled ? "pooled" : "own"),
  };
}

async function growHere(
  plantation: Plantation,
  count: number,
  settings: Settings,
  report: () => void,
): Promise<Tree[]> {
  const grow = treeGrower(plantation);
  const trees: Tree[] = [];
  for (let index = 0; index < count; index++) {
    await checkpoint(settings.signal);
    trees.push(grow(index));
    report();
  }
  return trees;
}

async function growOnWorkers(
  plantation: Plantation,
  count: number,
  pool: WorkerPool<TreeTasks>,
  report: () => void,
): Promise<Tree[]> {
  try {
    await pool.broadcast("plant", plantation);
    const growing = Array.from({ length: count }, async (_, index) => {
      const tree = await pool.run("grow", index);
      report();
      return tree;
    });
    return await Promise.all(growing);
  } finally {
    pool.close();
  }
}

/** Grows a forest for each stratum, or one for all when `pooled`. */
export async function growEnsemble(
  sample: Sample,
  target: Classes,
  settings: Settings,
  pooled: boolean,
): Promise<Ensemble> {
  await checkpoint(settings.signal);
  const plantation = plan(sample, target, settings, pooled);
  const { binnings, foldsPerTree } = plantation;
  const rowsPerTree = (sample.count * foldsPerTree) / FOLDS;
  const total = settings.trees ?? clamp(Math.round(ROWS_IN_ALL_TREES / rowsPerTree), TREES.fewest, TREES.most);
  const work = rowsPerTree * binnings.length * total;
  const threads = work < LEAST_PARALLEL_WORK ? 1 : Math.min(total, settings.threads ?? defaultThreads());
  let done = 0;
  const report = (): void => settings.onProgress?.({ stage: "Growing trees", done: ++done, total });
  const { pool } = await WorkerPool.open<TreeTasks>(spawnWorker, threads > 1 ? threads : 0, settings.signal);
  const trees = await (pool
    ? growOnWorkers(plantation, total, pool, report)
    : growHere(plantation, total, settings, report));
  return { binnings, roots: pooled ? 1 : sample.strataCount, trees };
}
