// Whether small effects are removed whole, and whether intervals cover a truth that is known in closed form.
import { type AdaptOptions, adapt, bootstrap } from "@fair/adapt";
import { createRandom, type Random } from "@fair/core";
import { parseGraph } from "@fair/graph";
import type { Figure, Report } from "../report/figures.js";
import { runJob } from "../running/processes.js";

type Person = Record<string, number | string>;

interface World {
  readonly draw: (random: Random, isOther: number) => Person;
  readonly rows: number;
  readonly options: Partial<AdaptOptions> & Pick<AdaptOptions, "graph">;
  /** Each part of the gap, and the gap `after` adapting. */
  readonly truth: Record<string, number>;
}

const SEEDS = { proxies: 40, coverage: 100 };
const REPLICATES = 50;
const ROLES = { protectedAttribute: "group", baseline: "base", outcome: "y", id: "id", threads: 1 };
const PROXIES = Array.from({ length: 10 }, (_, k) => `x${k}`);

function people(seed: number, sizes: [base: number, other: number], draw: World["draw"]): Person[] {
  const random = createRandom(seed);
  return Array.from({ length: sizes[0] + sizes[1] }, (_, id) => {
    const isOther = Number(id >= sizes[0]);
    return { id, group: isOther ? "other" : "base", ...draw(random, isOther) };
  });
}

const meanOf = (rows: readonly Person[]): number => rows.reduce((sum, { y }) => sum + Number(y), 0) / rows.length;

export async function gapLeft(isBinary: boolean, minority: number): Promise<number[]> {
  const draw: World["draw"] = (random, isOther) => {
    const values = PROXIES.map(() => random.normal() - 0.15 * isOther).map((value) =>
      isBinary ? Number(value > 0) : value,
    );
    const y = values.reduce((sum, value) => sum + value) + random.normal();
    return { ...Object.fromEntries(PROXIES.map((name, k) => [name, values[k]])), y };
  };
  const graph = parseGraph(`group -> { ${PROXIES.join(" ")} } -> y`);
  const gaps = [0, 0, 0];
  for (let seed = 1; seed <= SEEDS.proxies; seed++) {
    const [rows, fresh] = [people(seed, [800, minority], draw), people(1000 + seed, [2000, 2000], draw)];
    const fit = await adapt(rows, { ...ROLES, graph });
    gaps[0] += fit.summary.gaps[0].before;
    gaps[1] += fit.summary.gaps[0].after;
    gaps[2] += meanOf(fresh.slice(0, 2000)) - meanOf(fit.model.transform(fresh.slice(2000), { adaptOutcome: true }));
  }
  return gaps.slice(1).map((gap) => gap / gaps[0]);
}

const WORLDS: Record<string, World> = {
  "A linear chain": {
    draw(random, isOther) {
      const x = random.normal() - 0.5 * isOther;
      return { x, y: 0.8 * x - 0.3 * isOther + random.normal() };
    },
    rows: 200,
    options: { graph: parseGraph("group -> x -> y; group -> y") },
    truth: { direct: 0.3, indirect: 0.4, after: 0 },
  },
  // A ninth of the baseline apply to X, where they are admitted at 0.8 and the others at 0.6.
  "A thin cell": {
    draw(random, isOther) {
      const isX = random.uniform() < (isOther ? 8 / 9 : 1 / 9);
      return { dept: isX ? "X" : "Y", y: Number(random.uniform() < (isX ? 0.8 - 0.2 * isOther : 0.3)) };
    },
    rows: 450,
    options: { graph: parseGraph("group -> dept -> y; group -> y"), resolving: ["dept"] },
    truth: { direct: (8 / 9) * 0.2, allowed: (-7 / 9) * 0.5, after: (-7 / 9) * 0.5 },
  },
};

export async function coverageIn(name: string): Promise<Record<string, number>> {
  const { draw, rows, options, truth } = WORLDS[name];
  const covered: Record<string, number> = {};
  for (let seed = 1; seed <= SEEDS.coverage; seed++) {
    const [data, settings] = [people(seed, [rows, rows], draw), { ...ROLES, ...options, seed }];
    const { decomposition = [] } = (await adapt(data, { ...settings, decompose: { replicates: REPLICATES } })).summary;
    const [{ after }] = (await bootstrap(data, { ...settings, replicates: REPLICATES })).summary.gaps;
    for (const { kind, interval } of [...decomposition[0].parts, { kind: "after", interval: after.interval }]) {
      if (!interval || !(kind in truth)) continue;
      covered[kind] =
        (covered[kind] ?? 0) + Number(interval[0] <= truth[kind] && truth[kind] <= interval[1]) / SEEDS.coverage;
    }
  }
  return covered;
}

export default function coverage(): Report[] {
  const left = [false, true].flatMap((isBinary) =>
    [200, 1000].flatMap((minority) =>
      runJob(import.meta.url, gapLeft, isBinary, minority).result.map((value, k): Figure => {
        const name = `${isBinary ? "Binary" : "Continuous"}, ${minority} in the minority, ${k ? "new" : "training"} rows`;
        return { name, value, digits: 3, target: { least: -0.1, most: 0.1 } };
      }),
    ),
  );
  const covered = Object.keys(WORLDS).flatMap((world) =>
    Object.entries(runJob(import.meta.url, coverageIn, world).result).map(
      ([part, value]): Figure => ({ name: `${world}, ${part}`, value, digits: 2, target: { least: 0.9 } }),
    ),
  );
  return [
    {
      title: "Share of the gap left by ten weak proxies",
      figures: left,
      note: `Each proxy differs by 0.15 standard deviations. 800 in the baseline, ${SEEDS.proxies} seeds.`,
    },
    {
      title: "Coverage of 95% intervals",
      figures: covered,
      note: `${SEEDS.coverage} samples, ${REPLICATES} replicates each.`,
    },
  ];
}
