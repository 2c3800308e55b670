// Means vary less than single scores, so a threshold would treat their group differently. One rising map for each
// group takes its means to the distribution that its drawn twins' scores have.
import { countAtMost, countBelow, firstWhere } from "@fair/core/internal";
import type { Reference } from "./people.js";
import { isCommon, placeAt, type Sample, sampleAmong } from "./sample.js";
import type { FinalMap } from "./saved.js";
import type { Means } from "./twin-scores.js";

/** Between two points lies a share of people that is too small to matter to parity. */
const MOST_POINTS = 500;

/** What stands for the values between two shares: their median if it is a common one, as on a scorecard, or their mean. */
function middleOf(sample: Sample, [from, to]: readonly number[], group: Reference): number {
  const { values, before } = sample;
  const median = placeAt(sample, (from + to) / 2);
  if (isCommon(sample, median, group)) return values[median];
  let excess = 0;
  for (let i = placeAt(sample, from); i < values.length && before[i] < to; i++) {
    excess += (values[i] - values[median]) * (Math.min(to, before[i + 1]) - Math.max(from, before[i]));
  }
  return values[median] + excess / (to - from);
}

/** Ranges of shares, each with enough people, that never part equal values. */
function splitEvenly({ values, rows, before }: Sample, group: Reference): number[][] {
  const count = values.length;
  const blocks: number[][] = [];
  for (let start = 0; start < count; ) {
    const isEnough = (end: number): boolean =>
      before[end] - before[start] >= 1 / MOST_POINTS && group.hasPeople(rows, start, end);
    const least = countAtMost(values, values[firstWhere(start + 1, count, isEnough) - 1]);
    const end = group.hasPeople(rows, least, count) ? least : count;
    blocks.push([before[start], before[end]]);
    start = end;
  }
  return blocks;
}

function runningMost(values: readonly number[]): number[] {
  let most = -Infinity;
  return values.map((value) => {
    most = Math.max(most, value);
    return most;
  });
}

/** `drawn` holds the scores of the group's twins under independent draws. */
export function learnMap(group: Reference, { means, lows, highs }: Means, drawn: Sample): FinalMap {
  const [own, low, high] = [means, lows, highs].map((column) => sampleAmong(column, group));
  const blocks = splitEvenly(own, group);
  const [from, to] = [own, drawn].map((sample) => blocks.map((block) => middleOf(sample, block, group)));
  // The map ends where few twins go and is the identity beyond, so that no fair score leaves the scorer's range.
  const first = Math.min(middleOf(low, splitEvenly(low, group)[0], group), from[0], to[0]);
  const last = Math.max(middleOf(high, splitEvenly(high, group).at(-1) as number[], group), ...from, ...to);
  return { means: runningMost([first, ...from, last]), scores: runningMost([first, ...to, last]) };
}

export function applyMap({ means, scores }: FinalMap, mean: number): number {
  if (!(mean >= means[0] && mean <= means[means.length - 1])) return mean;
  // An end may share its mean with the point beside it, which is the one that people have.
  const above = Math.max(1, countBelow(means, mean));
  if (means[above] === mean) return scores[above];
  const part = (mean - means[above - 1]) / (means[above] - means[above - 1]);
  return scores[above - 1] + part * (scores[above] - scores[above - 1]);
}
