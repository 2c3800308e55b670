// Which blocks a regression may take on, and the evidence (in nats) that each must bring.
import { log } from "../../portable-math.js";
import type { Axis } from "./inputs.js";
import type { Block } from "./linear-model.js";
import { type Pull, scanCells, scanLevels, scanRows } from "./screen.js";
import { centeredFactor, curve, type Factor, type Term } from "./terms.js";

/** An input with more levels than this gets level effects in place of terms. */
export const MOST_LEVEL_TERMS = 12;
const MOST_FIRST_TERMS = 48;
const MOST_MULTIPLIERS = 24;
const MOST_MULTIPLYING_STRATA = 8;
const SPLINE_PIECES = 8;
const FINE_SPLINE_PIECES = 20;
const OWN_SLOPE_COST = 0.25;
const SHAPE_COST = { line: 0.5, level: 0.5, parabola: 1.5, spline: 1.5, kink: 3.5, step: 5 };

/** The inputs of a regression in one sample. */
export interface Space {
  readonly axes: readonly Axis[];
  /** The input that holds the stratum, or -1. */
  readonly stratum: number;
  /** Added to the cost of every block but the strata's own. */
  readonly caution: number;
  /** Whether the model so far has a term for the stratum. */
  strataDiffer?: boolean;
}

export type Candidate = Pick<Block, "terms" | "cost">;

/** The levels that occur, commonest first. Of two levels, one says it all. */
function usefulLevels({ counts }: Axis): number[] {
  const levels = Array.from(counts.keys()).filter((level) => counts[level] > 0);
  return levels.sort((a, b) => counts[b] - counts[a]).slice(levels.length <= 2 ? 1 : 0);
}

/** The more blocks there are like it, the more a block must show. Differences between strata are expected. */
function costOf(
  { axes, stratum, caution, strataDiffer }: Space,
  multiplier: Term,
  input: number,
  shape: keyof typeof SHAPE_COST,
): number {
  const inputs = [...multiplier.map((factor) => factor.input), input];
  const parents = inputs.filter((used) => used !== stratum).length;
  const choice = log(Math.max(1, axes.length - 1));
  const levels = inputs.reduce((all, used) => {
    const read = axes[used].input;
    return (
      all + (read.as === "level" ? log(Math.max(1, read.levels - 2)) : read.as === "number" && read.warp.bend ? 1 : 0)
    );
  }, 0);
  // Once the strata differ, their own slopes are shrunk but seldom dropped, which would leave that much unfairness.
  const isOwnSlope = shape === "line" && parents === 1 && multiplier.length === 1;
  if (isOwnSlope && strataDiffer) return caution + OWN_SLOPE_COST + levels / 2;
  const plain = multiplier.length === 0 && shape === "line";
  const search = plain ? 0 : parents === 1 ? 0.7 * choice : parents * choice;
  return caution + SHAPE_COST[shape] + levels + search + Math.max(0, parents - 1);
}

/** A line or a set of levels for each input, the stratum first. */
export function firstBlocks(space: Space): Block[] {
  const { axes, stratum, caution } = space;
  const inputs = Array.from(axes.keys()).sort((a, b) => Number(b === stratum) - Number(a === stratum));
  let room = MOST_FIRST_TERMS;
  return inputs.flatMap((input): Block[] => {
    const read = axes[input].input;
    if (read.as === "number" && read.warp.bend > 0) return [];
    const factors =
      read.as !== "level"
        ? [centeredFactor(axes, input, "line")]
        : read.levels > MOST_LEVEL_TERMS + 1
          ? []
          : usefulLevels(axes[input]).map((level) => centeredFactor(axes, input, "level", level));
    room -= factors.length;
    if (factors.length === 0 || room < 0) return [];
    const cost = input === stratum ? caution / 4 : caution + SHAPE_COST.line;
    return [{ terms: factors.map((factor) => [factor]), cost, variance: 1 }];
  });
}

const nameOf = (term: Term): string =>
  term
    .map(({ input, shape, from }) => `${input} ${shape} ${from}`)
    .sort()
    .join();

/** The terms worth multiplying by a further input: 1, the strata, the model's own terms and their factors, and lines. */
export function multipliers({ axes, stratum }: Space, blocks: readonly Block[]): Term[] {
  const levels = stratum < 0 ? [] : usefulLevels(axes[stratum]).slice(0, MOST_MULTIPLYING_STRATA);
  const own = blocks.flatMap(({ terms }) => (terms.length === 1 ? terms : []));
  const all: Term[] = [
    [],
    ...levels.map((level) => [centeredFactor(axes, stratum, "level", level)]),
    ...own.flat().map((factor) => [factor]),
    ...own.filter((term) => term.length === 2),
    ...axes
      .slice(0, MOST_MULTIPLIERS)
      .flatMap(({ input }, index) => (input.as === "level" ? [] : [[centeredFactor(axes, index, "line")]])),
  ];
  return [...new Map(all.map((term) => [nameOf(term), term])).values()].slice(0, MOST_MULTIPLIERS);
}

/** A quick estimate of the best merit among `candidates`. */
export function promise(space: Space, multiplier: Term, input: number, pull: Pull): number {
  const axis = space.axes[input];
  if (multiplier.some((factor) => space.axes[factor.input].input.column === axis.input.column)) return 0;
  const merit = (gain: number, shape: keyof typeof SHAPE_COST): number =>
    (gain - 1) / 2 - costOf(space, multiplier, input, shape);
  if (axis.input.as === "level") return merit(scanLevels(axis, pull).gain, "level");
  const { line, step, kink } = scanCells(axis, pull);
  return Math.max(merit(line, "line"), merit(kink.gain, "spline") - 1, merit(step.gain, "kink"));
}

/** The rival ways to multiply a term by a function of one input, but for those that the model has. */
export function candidates(
  space: Space,
  blocks: readonly Block[],
  multiplier: Term,
  input: number,
  pull: Pull,
): Candidate[] {
  const { axes } = space;
  const found: Candidate[] = [];
  const taken = new Set(blocks.map(({ terms }) => terms.map(nameOf).join()));
  /** Returns whether the model has these terms already. */
  const offer = (shape: keyof typeof SHAPE_COST, factors: Factor[]): boolean => {
    const terms = factors.map((factor) => [...multiplier, factor]);
    const isTaken = taken.has(terms.map(nameOf).join());
    if (terms.length > 0 && !isTaken) found.push({ terms, cost: costOf(space, multiplier, input, shape) });
    return terms.length > 0 && isTaken;
  };
  if (axes[input].input.as === "level") {
    offer("level", [centeredFactor(axes, input, "level", scanLevels(axes[input], pull).at)]);
    return found;
  }
  const { step, kink } = scanRows(axes[input], pull);
  offer("line", [centeredFactor(axes, input, "line")]);
  if (step.gain > 8) offer("step", [centeredFactor(axes, input, "step", step.at)]);
  if (kink.gain > 6) offer("kink", [centeredFactor(axes, input, "bend", kink.at)]);
  if (Math.max(step.gain, kink.gain) > 5) {
    offer("parabola", curve(axes, input, 1));
    // A finer spline is costly to try, so it waits until the coarse one has left something over.
    const isTaken = offer("spline", curve(axes, input, SPLINE_PIECES));
    if (isTaken && Math.max(step.gain, kink.gain) > 12) offer("spline", curve(axes, input, FINE_SPLINE_PIECES));
  }
  return found;
}
