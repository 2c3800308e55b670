import { type AdaptOptions, adapt, fairScore } from "@fair/adapt";
import { parseGraph } from "@fair/graph";
import { forest, linear, multinomial, neighbors } from "@fair/quantile";
import { mlRandomForest } from "@fair/quantile/ml-random-forest";
import { type NeuralOptions, neural } from "@fair/quantile/neural";
import { type TransportOptions, transport } from "@fair/transport";
import { scorer } from "./fixtures.js";
import { GRADES, inventPeople, type Person, withAccounts, withFlaws, withGaps } from "./people.js";

type Fit = () => Promise<{ model: { save(): Uint8Array } }>;

const EDGES = `sex -> { years job grade member hours score pay }; age -> { years job grade hours pay }
  years -> { job grade score }; job -> hours; hours -> member; town -> score; score -> pay`;
const SMALL = "sex -> { years job hours pay }; age -> { years job hours pay }; job -> hours; years -> pay";
const COLUMNS = ["years", "grade", "member", "hours", "score"];

const many = inventPeople(600, 1);
const few = many.slice(0, 120);
const holders = withAccounts(many);
const flawed = withFlaws(many);
const ACCOUNTS =
  "sex -> { income bill paid band tenure }; age -> { income tenure }; bill -> { paid band }; income -> pay";
const RULES = { rules: ["tenure <= age - 4"], derive: ["burden = bill / income"] };
const common = { protectedAttribute: "sex", id: "id", kinds: { grade: { levels: GRADES } }, threads: 1 };
const trees = forest({ trees: 10, leafSize: 15 });
const planes = linear({ levels: [0.1, 0.3, 0.5, 0.7, 0.9] });

function adapting(people: Person[], edges: string, options: Partial<AdaptOptions>): Fit {
  return () => adapt(people, { ...common, graph: parseGraph(edges), baseline: "male", outcome: "pay", ...options });
}

function transporting(options: Partial<TransportOptions>): Fit {
  return () => transport(few, { ...common, from: "female", to: "male", columns: COLUMNS, ...options });
}

const network = (activation: NeuralOptions["activation"], layers: number[]): ReturnType<typeof neural> =>
  neural({ activation, layers, iterations: 40 });

/** Each name is a fixture. Add a case for every new learner, saved field or policy, and never change an old one. */
export const CASES: Record<string, Fit> = {
  forest: adapting(many, EDGES, { learner: trees }),
  "forest-plain": adapting(few, SMALL, { learner: forest({ trees: 5, smooth: false }) }),
  "forest-missing": adapting(withGaps(many), SMALL, { learner: trees, missing: "keep", weights: "weight" }),
  "forest-shapes": adapting(withGaps(many), "{ sex age years } -> trips -> pay", {
    learner: trees,
    missing: "keep",
  }),
  linear: adapting(many, EDGES, { learner: planes, categories: "ordered" }),
  "linear-missing": adapting(withGaps(few), SMALL, { learner: planes, categories: "ordered", missing: "keep" }),
  neighbors: adapting(withGaps(few), SMALL, {
    learner: neighbors(),
    categories: "ordered",
    missing: "keep",
    weights: "weight",
  }),
  neural: adapting(few, SMALL, {
    learner: network("tanh", [4]),
    learners: { years: network("relu", [3, 3]), hours: network("sigmoid", [3]), job: network("elu", [3]) },
    categories: "ordered",
  }),
  multinomial: adapting(few, `${SMALL}; sex -> { grade member }; years -> grade`, {
    learner: planes,
    learners: { years: multinomial(), grade: multinomial(), member: multinomial(), job: multinomial() },
  }),
  redraw: adapting(few, SMALL, { learner: planes, categories: "redraw" }),
  "ml-random-forest": adapting(withGaps(few), SMALL, {
    learner: mlRandomForest({ trees: 3 }),
    categories: "ordered",
    missing: "keep",
  }),
  resolving: adapting(few, SMALL, { learner: planes, resolving: ["job"], fairEdges: ["sex->pay"], drawSeed: 5 }),
  spurious: adapting(few, "sex -> { years pay }; age -> pay; years -> pay; sex <-> age", {
    learner: planes,
    spurious: "remove",
    id: undefined,
  }),
  "four-groups": adapting(withGaps(many), "{ sex region } -> { years hours pay }; hours -> pay; years <-> hours", {
    learner: trees,
    protectedAttribute: ["sex", "region"],
    baseline: ["male", "north"],
    missing: "drop",
  }),
  "transport-sequential": transporting({ learner: trees, columns: ["years", "job", "hours"] }),
  "transport-bystanders": transporting({
    learner: planes,
    columns: ["hours", "pay"],
    protectedAttribute: "job",
    from: "clerk",
    to: "nurse",
  }),
  "transport-gaussian": transporting({ method: "gaussian" }),
  "transport-exact": transporting({ method: "exact", columns: [...COLUMNS, "job"], weights: "weight" }),
  "transport-exact-continuous": transporting({ method: "exact", columns: ["score", "pay"] }),
  "transport-gower": transporting({ method: "exact", columns: [...COLUMNS, "job"], cost: "gower" }),
  "transport-sinkhorn": transporting({ method: "sinkhorn" }),
  "forest-v2": adapting(
    withGaps(holders),
    `${EDGES}; sex -> { week size bonus }; years -> { size bonus }; { week age } -> bonus; age -> size`,
    {
      learner: trees,
      missing: "keep",
    },
  ),
  "forest-plain-v2": adapting(holders.slice(0, 120), SMALL, {
    learner: forest({ trees: 5, smooth: false }),
    counts: "people",
  }),
  "rules-v2": adapting(holders, ACCOUNTS, { ...RULES, learner: trees, strength: 0.7 }),
  "barycenter-v2": adapting(holders, `${ACCOUNTS}; sex -> { job grade }; job -> place`, {
    ...RULES,
    learner: trees,
    target: "barycenter",
  }),
  "notation-v2": adapting(holders.slice(0, 200), "sex -> { hired fee pay }; hired -> fee -> pay", { learner: trees }),
  "bands-v2": adapting(holders.slice(0, 300), "age -> { years pay }; years -> pay", {
    learner: trees,
    protectedAttribute: "age",
    bands: { age: [35, 50] },
    baseline: 40,
  }),
  "learners-v2": adapting(holders.slice(0, 120), `${SMALL}; { job town } -> pay`, {
    learner: planes,
    learners: { years: neighbors(), pay: linear({ minLevelRows: 1 }), hours: network("tanh", [3]), job: multinomial() },
  }),
  ...Object.fromEntries(
    (["gaussian", "exact"] as const).map((method): [string, Fit] => [
      `transport-${method}-v2`,
      () =>
        transport(holders.slice(0, 300), {
          ...common,
          from: "female",
          to: "male",
          method,
          columns: ["income", "bill", "paid"],
        }),
    ]),
  ),
  "forest-v3": adapting(
    flawed,
    `${EDGES}; sex -> { week size bonus }; years -> { size bonus }; { week age } -> bonus; age -> size`,
    { learner: trees, weights: "weight" },
  ),
  "classes-v3": adapting(many, "sex -> { years town }; { years score } -> town -> pay", {
    learner: forest({ trees: 4, smooth: false }),
  }),
  "forest-plain-v3": adapting(few, SMALL, { learner: forest({ trees: 4, smooth: false }), id: undefined }),
  "blanks-v3": adapting(
    withGaps(flawed),
    "sex -> { years savings span trade pay }; { age years } -> savings -> pay; { trade span } -> pay",
    {
      learner: trees,
      kinds: { savings: { na: [-9, "Exempt"] } },
    },
  ),
  "bounds-v3": adapting(flawed, `${ACCOUNTS}; sex -> { loan rent hired fee }; income -> loan`, {
    ...RULES,
    rules: [...RULES.rules, "loan <= income"],
    learner: trees,
  }),
  "barycenter-v3": adapting(flawed.slice(0, 300), `${SMALL}; sex -> { savings grade }`, {
    learner: trees,
    kinds: { ...common.kinds, savings: { na: [-9, "Exempt"] } },
    target: "barycenter",
    strength: 0.8,
  }),
  "bands-v3": adapting(flawed.slice(0, 300), "span -> { years pay }; years -> pay", {
    learner: trees,
    protectedAttribute: "span",
    bands: { span: [40] },
    baseline: 40,
  }),
  "learners-v3": adapting(withGaps(flawed.slice(0, 200)), `${SMALL}; trade -> pay`, {
    learner: planes,
    learners: { years: neighbors(), hours: network("tanh", [3]), job: multinomial() },
  }),
  "score-v3": async () => {
    const people = many.slice(0, 200);
    const { model } = await adapting(people, SMALL, { learner: trees })();
    return fairScore(people, { model: model.save(), scorer, draws: 16, threads: 1 });
  },
  "transport-sequential-v3": () =>
    transport(withGaps(flawed.slice(0, 200)), {
      ...common,
      from: "female",
      to: "male",
      learner: trees,
      columns: ["years", "trade", "hours"],
    }),
  "transport-gaussian-v3": transporting({ method: "gaussian" }),
  "transport-exact-v3": transporting({ method: "exact", columns: [...COLUMNS, "job"], standardize: true }),
};
