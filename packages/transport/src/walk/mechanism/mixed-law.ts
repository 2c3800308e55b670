// The middle of several groups, for a variable with levels: the weighted mean of their probabilities.
import type { Lottery } from "@fair/quantile/internal";
import { type Support, toValid } from "../values/support.js";
import type { Law } from "./law.js";

/** `support` holds the levels of all the groups. */
export function mixLaws(laws: readonly Law[], shares: readonly number[], support: Support): Law {
  if (laws.length === 1) return laws[0];
  const mean = (ask: (law: Law) => Float64Array): Float64Array => {
    const sum = ask(laws[0]).map((value) => shares[0] * value);
    for (let k = 1; k < laws.length; k++) {
      const part = ask(laws[k]);
      for (let i = 0; i < sum.length; i++) sum[i] += shares[k] * part[i];
    }
    return sum;
  };
  const { atoms } = support;
  return {
    support: () => support,
    ranks: (values) => [mean((law) => law.ranks(values)[0]), mean((law) => law.ranks(values)[1])],
    at(levels) {
      const [low, high] = [levels.map(() => 0), levels.map(() => atoms.length - 1)];
      for (let width = atoms.length; width > 1; width = Math.ceil(width / 2)) {
        const middles = low.map((place, row) => (place + high[row]) >> 1);
        const upTo = mean((law) => law.ranks(middles.map((place) => atoms[place]))[1]);
        for (const [row, middle] of middles.entries()) {
          if (upTo[row] >= levels[row]) high[row] = middle;
          else low[row] = Math.min(middle + 1, high[row]);
        }
      }
      return low.map((place) => atoms[place]);
    },
    settle: (answers, observed) => answers.map((answer, row) => toValid(support, answer, observed[row], 0)),
    probabilities: (classes) => mean((law) => law.probabilities(classes)),
    spreads: () => mean((law) => law.spreads()),
    take: (rows) =>
      mixLaws(
        laws.map((law) => law.take(rows)),
        shares,
        support,
      ),
  };
}

export function mixLotteries(lotteries: readonly Lottery[], shares: readonly number[]): Lottery {
  if (lotteries.length === 1) return lotteries[0];
  return {
    chance: (row, level) => lotteries.reduce((sum, lottery, k) => sum + shares[k] * lottery.chance(row, level), 0),
    draw(row, uniform) {
      let [k, left] = [0, uniform];
      for (; k < shares.length - 1 && left >= shares[k]; k++) left -= shares[k];
      return lotteries[k].draw(row, left / shares[k]);
    },
  };
}
