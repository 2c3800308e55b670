import { type AdaptOptions, adapt } from "@fair/adapt";
import { type Table, takeRows } from "@fair/core";
import { type DataSet, load, splitCompas, withLogOf } from "../data/data-sets.js";
import { byGroup, type Gap, gapOf, mean, shareDistance } from "../data/statistics.js";
import type { Figure, Report, Target } from "../report/figures.js";
import { runJob } from "../running/processes.js";
import type { Session } from "../running/session.js";

const ROWS = 30_000;
const GAP = "Gap in log salary";
const CHANGED = "Share of men whose occupation changes";
const DISTANCES = ["hours_worked", "children", "education_level", "family_size", "occupation"];

/** In the order of `qualityOf`. R's figures are with counts stored as in the article, and cast to integers. */
const REQUIRED: readonly { recorded: [number, number]; target: Target }[] = [
  { recorded: [-0.122, 0.012], target: { least: 0.025, most: 0.085 } },
  { recorded: [0.155, 0.041], target: { most: 0.045 } },
  { recorded: [0.22, 0.033], target: { most: 0.03 } },
  { recorded: [0.136, 0.029], target: { most: 0.03 } },
  { recorded: [0.134, 0.031], target: { most: 0.04 } },
  { recorded: [0.128, 0.109], target: { most: 0.08 } },
  { recorded: [0.92, 0.92], target: { most: 0.6 } },
];

interface Gaps {
  readonly training: Gap;
  readonly heldOut: Gap;
}

function qualityOf(census: DataSet, original: Table, twins: Table): number[] {
  const [[, before], [, after]] = [original, twins].map((table) => byGroup(census, original, table, "occupation"));
  return [
    gapOf(census, original, twins).gap,
    ...DISTANCES.map((name) => shareDistance(byGroup(census, original, twins, name))),
    mean(before.map((code, i) => Number(code !== after[i]))),
  ];
}

export async function adaptCensus(census: DataSet, isLogged: boolean): Promise<{ before: number[]; after: number[] }> {
  const { table, options } = await load(census);
  const logged = withLogOf(table, census.outcome);
  const { data } = await adapt(isLogged ? logged : table, options);
  const twins = isLogged ? data : withLogOf(data, census.outcome);
  return { before: qualityOf(census, logged, logged), after: qualityOf(census, logged, twins) };
}

async function gapsOf(data: DataSet, options: AdaptOptions, train: Table, test: Table): Promise<Gaps> {
  const fit = await adapt(train, options);
  const newTwins = fit.model.transform(test, { adaptOutcome: true, unseen: "flag" });
  return { training: gapOf(data, train, fit.data), heldOut: gapOf(data, test, newTwins) };
}

/** The file's rows come in runs from one region, so a later block is another population, and alternate rows are not. */
export async function holdOutCensus(census: DataSet, isAlternating: boolean): Promise<Gaps> {
  const { table, options } = await load(census);
  const logged = withLogOf(table, census.outcome);
  const half = (which: number): Int32Array =>
    Int32Array.from({ length: ROWS }, (_, i) => (isAlternating ? which + 2 * i : which * ROWS + i));
  return gapsOf(census, options, takeRows(logged, half(0)), takeRows(logged, half(1)));
}

export async function holdOutCompas(compas: DataSet): Promise<Gaps> {
  const { table, options } = await load(compas);
  const { train, test } = splitCompas(table);
  return gapsOf(compas, options, train, test);
}

function heldOutFigures(name: string, { training, heldOut }: Gaps): Figure[] {
  const apart = Math.abs(heldOut.gap - training.gap) / Math.hypot(training.standardError, heldOut.standardError);
  return [
    { name: `${name}: gap in new rows`, value: heldOut.gap, digits: 3, beside: [training.gap] },
    { name: `${name}: standard errors apart`, value: apart, digits: 2, target: { most: 2 } },
  ];
}

export default function census(session: Session): Report[] {
  const names = [GAP, ...DISTANCES.map((name) => `Distance, \`${name}\``), CHANGED];
  const fits = [true, false].map((isLogged) => ({
    label: isLogged ? "salary logged" : "salary in dollars",
    ...runJob(import.meta.url, adaptCensus, session.data("census", ROWS), isLogged).result,
  }));
  const qualities = fits.map(
    ({ label, before, after }): Report => ({
      title: `Census, 30,000 rows, ${label}`,
      beside: ["Before", "R, as in the article (recorded)", "R, integer counts (recorded)"],
      figures: REQUIRED.map(({ recorded, target }, k) => ({
        name: names[k],
        value: after[k],
        digits: 3,
        beside: [names[k] === CHANGED ? undefined : before[k], ...recorded],
        target,
      })),
      note: "Distance is half the sum of the differences between women's and adapted men's shares of each value. R is fairadapt 0.2.6.",
    }),
  );
  const holdOut = (isAlternating: boolean): Gaps =>
    runJob(import.meta.url, holdOutCensus, session.data("census", 2 * ROWS), isAlternating).result;
  const figures = [
    ...heldOutFigures("Census, alternate rows", holdOut(true)),
    ...heldOutFigures("Census, next block", holdOut(false)),
    ...heldOutFigures("COMPAS", runJob(import.meta.url, holdOutCompas, session.data("compas")).result),
  ];
  const note =
    "New rows are half of the census's first 60,000, and the first 1,214 of COMPAS. The model is fitted to the rest. The census is ordered by region, so its next block is a different population.";
  return [...qualities, { title: "New rows beside training rows", beside: ["Training rows"], figures, note }];
}
