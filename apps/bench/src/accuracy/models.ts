// Structural causal models with known twins, each built around one thing that real data does and a learner may miss.
// The protected column is `group`, its baseline is "base", and the outcome is `y`.

/** The values drawn so far. All are numbers but `group`. */
export type Row = Record<string, number> & { readonly group: string };

export interface StructuralModel {
  /** Edges, as "from -> to". */
  readonly graph: readonly string[];
  /** The columns whose twins are scored. */
  readonly scored: readonly string[];
  /** In causal order: each variable from the earlier ones and a standard normal, in which it increases. */
  readonly mechanisms: Readonly<Record<string, (row: Row, noise: number) => number | string>>;
}

type Mechanisms = StructuralModel["mechanisms"];

/** 1 outside the baseline. */
const other = (row: Row): number => Number(row.group !== "base");
const standardNormal = (_: Row, noise: number): number => noise;
const logistic = (value: number): number => 1 / (1 + Math.exp(-value));

/** Tukey's h transform: the noise gets tails like those of Student's t on about 1 / h degrees of freedom. */
const heavy = (noise: number, h: number): number => noise * Math.exp((h * noise * noise) / 2);

/** Two modes, 2 × `gap` apart, with the upper one for noise above `cut`. */
const twoModes = (noise: number, cut: number, gap: number): number => gap * Math.tanh(6 * (noise - cut)) + 0.4 * noise;

/** The group is "other" when its noise exceeds `cut`. Every mediator depends on the group and on all before it. */
function chain(mediators: Mechanisms, cut = 0, context: Mechanisms = { z: standardNormal }): StructuralModel {
  const scored = Object.keys(mediators);
  const causes = ["group", ...Object.keys(context)];
  const last = scored[scored.length - 1];
  return {
    graph: [
      ...scored.flatMap((child, i) => [...causes, ...scored.slice(0, i)].map((parent) => `${parent} -> ${child}`)),
      `${last} -> y`,
    ],
    scored,
    mechanisms: {
      group: (_, noise) => (noise > cut ? "other" : "base"),
      ...context,
      ...mediators,
      y: (row, noise) => row[last] + noise,
    },
  };
}

const twoContexts: Mechanisms = { z: standardNormal, w: standardNormal };

const gentleCurves: Mechanisms = {
  x1: (r, e) => 0.6 * r.z - 0.8 * other(r) + e,
  x2: (r, e) => 1.2 * Math.tanh(r.x1) + 0.4 * r.z - 0.5 * other(r) + 0.7 * e,
};

export const models: Readonly<Record<string, StructuralModel>> = {
  steps: chain(
    {
      x1: (r, e) => 1.5 * Number(r.z > 0.4) + other(r) * (0.5 + Number(r.w > 0)) + 0.6 * e,
      x2: (r, e) => 1.2 * Number(r.x1 > 1) + 1.5 * Number(r.z > 0 && r.w < 0.5) + 0.4 * other(r) + 0.6 * e,
    },
    0,
    twoContexts,
  ),
  interactions: chain(
    {
      x1: (r, e) => 0.8 * r.z * r.w + other(r) * (0.7 + 0.5 * r.w) + 0.7 * e,
      x2: (r, e) => 0.6 * r.x1 * r.z + Math.max(r.x1, r.w) + 0.6 * other(r) * r.z * r.w + 0.7 * e,
    },
    0,
    twoContexts,
  ),
  ridges: chain(
    {
      x1: (r, e) => other(r) + 0.5 * r.z + 0.8 * e,
      x2: (r, e) => 1.5 * Math.sin(r.x1 + r.z) + other(r) * Math.cos(r.z * r.w) + 0.5 * e,
    },
    0,
    twoContexts,
  ),
  multiplicative: chain({
    x1: (r, e) => 20 * Math.exp(0.4 * r.z - 0.5 * other(r) + (0.5 + 0.1 * other(r)) * e),
    x2: (r, e) => (5 + r.x1) * (1 - 0.25 * other(r)) * Math.exp(0.3 * e),
  }),
  fanning: chain({
    x1: (r, e) => r.z + other(r) + Math.exp(0.4 * r.z - 0.3 * other(r)) * e,
    x2: (r, e) => 0.5 * r.x1 - 0.6 * other(r) + (0.3 + logistic(2 * r.x1)) * e,
  }),
  "heavy-tails": chain({
    x1: (r, e) => 0.7 * r.z + other(r) + 0.7 * heavy(e, 0.25),
    x2: (r, e) => 0.6 * r.x1 - 0.5 * r.z + 0.8 * other(r) + (0.5 + 0.3 * other(r)) * heavy(e, 0.3),
  }),
  "two-modes": chain({
    x1: (r, e) => 0.5 * r.z + other(r) + twoModes(e, 0, 1.5),
    x2: (r, e) => 0.5 * r.x1 + 0.3 * r.z + twoModes(e, 0.5 * other(r), 1),
  }),
  "shifting-modes": chain({
    x1: (r, e) => 0.5 * other(r) + twoModes(e, 0.6 * r.z + 0.5 * other(r), 1.2),
    x2: (r, e) => 0.7 * r.x1 + 0.5 * other(r) + 0.8 * e,
  }),
  "unlike-shapes": chain({
    x1: (r, e) => 0.6 * r.z + (other(r) ? Math.exp(0.6 * e) : e),
    x2: (r, e) => 0.7 * r.x1 + (other(r) ? 3 * logistic(1.7 * e) : 0.8 * e),
  }),
  "small-minority": chain(gentleCurves, 1.65),
  "small-baseline": chain(gentleCurves, -1.65),
  "zero-inflated": chain({
    x1: (r, e) => Math.max(0, 0.8 + 0.6 * r.z - 0.5 * other(r) + e),
    x2: (r, e) => Math.log(1 + r.x1) + 0.4 * r.z + 0.5 * other(r) + 0.6 * e,
  }),
  rounded: chain({
    x1: (r, e) => Math.round(30 + 4 * r.z - 4 * other(r) + 5 * e),
    x2: (r, e) => Math.round(0.4 * r.x1 + r.z - other(r) + 1.2 * e),
  }),
  "many-linear": chain(
    {
      x1: (r, e) => 0.3 * (r.z + r.w + r.v + r.t) + 0.15 * r.s + other(r) + e,
      x2: (r, e) => 0.5 * r.x1 + 0.2 * (r.z - r.w) + other(r) * (0.4 + 0.15 * (r.v + r.t + r.x1)) + e,
    },
    0,
    { ...twoContexts, v: standardNormal, t: standardNormal, s: (_, noise) => Number(noise > 0.5) },
  ),
};
