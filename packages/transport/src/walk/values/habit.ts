// Most people give round numbers and some exact ones, and each does so in all their answers. A model cannot list the
// round numbers that few have, so a twin is as round as their person.
import { FEWEST_PEOPLE } from "@fair/core/internal";
import { type Tally, takeValues, tally } from "@fair/quantile/internal";
import { rowsWhere } from "../records/records.js";
import { type Grid, isOnGrid, MOST_DECIMALS, snap, stepNear } from "./grid.js";
import { findHeaps } from "./measure-support.js";
import { isAmong, type Support } from "./support.js";

export interface Habit {
  /** The round numbers that most of the target group give. */
  readonly grid: Grid;
  /** Values that are common for another reason, such as 0. Twins stay at them. */
  readonly spikes: Float64Array;
  /** Whether all groups round alike. Otherwise twins are round as often as the target's people. */
  readonly isShared: boolean;
  /** The share that is round among the values that are not tied. */
  readonly rareShare: number;
}

/** Of the people off the spikes, at least this share are round. */
const ROUND_SHARE = 0.5;
/** A coarser step, in interquartile ranges, would move twins too far. */
const COARSEST = 0.3;
/** Groups round alike unless their shares differ by this much, and by this many standard errors. */
const ALIKE = { share: 0.1, errors: 3 };
const DIGITS = 1009;
const FEWEST = 10 * FEWEST_PEOPLE;

function countRound({ values, counts }: Tally, grid: Grid, spikes: Float64Array): [round: number, all: number] {
  let [round, all] = [0, 0];
  for (let i = 0; i < values.length; i++) {
    if (isAmong(spikes, values[i])) continue;
    all += counts[i];
    if (isOnGrid(grid, values[i])) round += counts[i];
  }
  return [round, all];
}

/** The values that stand out even among the round ones. */
function spikesOn({ values, counts, total }: Tally, grid: Grid): Float64Array {
  const places = rowsWhere(values.length, (i) => isOnGrid(grid, values[i]));
  const round = { values: takeValues(values, places), counts: takeValues(counts, places), total };
  const usual = round.counts.toSorted()[Math.floor(0.9 * places.length)];
  const heaps = findHeaps(round);
  return values.filter(
    (value, i) => counts[i] >= Math.max(FEWEST_PEOPLE, usual) && (isAmong(heaps, value) || !isOnGrid(grid, value)),
  );
}

/** `byGroup` has each group's values, once for each person. */
export function findHabit(
  byGroup: readonly Float64Array[],
  target: number,
  { grid: finest, atoms }: Support,
): Habit | undefined {
  const seen = tally(byGroup[target]);
  const distinct = seen.values;
  const coarsest = COARSEST * (distinct[(3 * distinct.length) >> 2] - distinct[distinct.length >> 2]);
  if (seen.total < FEWEST || !(coarsest > 0) || distinct.length === seen.total) return undefined;
  const top = Number(coarsest.toExponential().split("e")[1]);
  let forRareValues: Habit | undefined;
  for (const [power, multiple] of [0, 1, 2].flatMap((down) => [5, 1].map((one) => [top - down, one]))) {
    const grid = { decimals: Math.max(0, -power), step: multiple * Number(`1e${Math.max(0, power)}`), origin: 0 };
    const step = stepNear(grid, 0);
    if (step > coarsest || grid.decimals > MOST_DECIMALS || !Number.isSafeInteger(grid.step)) continue;
    if (finest && step < 5 * stepNear(finest, distinct[distinct.length >> 1])) break;
    const spikes = spikesOn(seen, grid);
    const [round, all] = countRound(seen, grid, spikes);
    if (all < FEWEST || round < ROUND_SHARE * all) continue;
    const [rareRound, rare] = countRound(seen, grid, atoms);
    // Where most exact answers are common too, as 38 hours is, the learner knows each one's share, and a finer grid is tried.
    if (rare - rareRound < (all - round) / 2) {
      forRareValues = { grid, spikes, isShared: false, rareShare: rare && rareRound / rare };
      continue;
    }
    const isShared = byGroup.every((values) => {
      const [own, size] = countRound(tally(values), grid, spikes);
      return !(
        Math.abs(own / size - round / all) > Math.max(ALIKE.share, ALIKE.errors * Math.sqrt((1 / size + 1 / all) / 4))
      );
    });
    return { grid, spikes, isShared, rareShare: rare && rareRound / rare };
  }
  return forRareValues;
}

/** A valid value as far from a round number as the person's `observed` one is, or as often round as the target's are. */
export function withHabit(habit: Habit, support: Support, value: number, observed: number, answer: number): number {
  const { grid, spikes, isShared, rareShare } = habit;
  if (value === observed || isAmong(spikes, value)) return value;
  // Whoever had a spike's value, or none, has shown no habit.
  const isKept = isShared && !Number.isNaN(observed) && !isAmong(spikes, observed);
  // The answer's own low digits serve as a draw.
  if (!isKept && (isAmong(support.atoms, value) || ((DIGITS * Math.abs(answer)) / stepNear(grid, 0)) % 1 >= rareShare))
    return value;
  const rest = !isKept || isOnGrid(grid, observed) ? 0 : observed - snap(grid, observed);
  const sum = snap(grid, value) + rest;
  const twin = rest === 0 ? sum : support.grid ? snap(support.grid, sum) : Number(sum.toPrecision(15));
  return twin > support.min && twin < support.max ? twin : value;
}
