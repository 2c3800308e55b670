// Checks on data that real files hold and that tidy examples do not.
import type { Column } from "@fair/core";
import type { Features, TrainingData } from "../learner.js";
import { demandCalibrated, demandMonotone, SLICE_TOLERANCE } from "./distribution.js";
import { askValues, demandSavable } from "./repeatability.js";
import { mapColumn, simulate, slicesOf, trueRank } from "./simulation.js";
import { demand, examine, inCase, quantilesAt, type Trial } from "./trial.js";

/** Training data, and the rows to ask about when they are others. */
type DegenerateCase = [description: string, data: TrainingData, query?: Features];

function degenerateCases(seed: number): DegenerateCase[] {
  const { x, y, u } = simulate(60, seed);
  const [ten, two] = [simulate(10, seed), simulate(2, seed)];
  const doubled: Column = { name: "double", kind: "continuous", values: x.columns[0].values.map((size) => 2 * size) };
  const mostlyZero = u.map((rank) => (rank > 0.95 ? 3 : 0));
  return [
    ["no parents", { x: { rowCount: x.rowCount, columns: [] }, y }],
    ["a constant parent", { x: mapColumn(x, "size", () => 3), y }, x],
    ["one parent twice another", { x: { ...x, columns: [...x.columns, doubled] }, y }],
    ["a level that training lacks", { x: mapColumn(x, "color", (code) => code % 2), y }, x],
    ["ten rows", { x: ten.x, y: ten.y }, x],
    ["two rows", { x: two.x, y: two.y }, x],
    ["a binary target", { x, y: u.map(Math.round), target: { name: "y", kind: "binary", levels: ["no", "yes"] } }],
    ["a count that is nearly always zero", { x, y: mostlyZero, target: { name: "y", kind: "integer" } }],
    ["parents far outside the training range", { x, y }, mapColumn(x, "size", (size) => 1e6 * size)],
  ];
}

export async function checkDegenerate({ learner, seed, fit }: Trial): Promise<void> {
  const plain = simulate(60, seed);
  for (const [description, data, x = data.x] of degenerateCases(seed)) {
    await inCase(description, async () => {
      const model = await fit(data);
      await examine(model, (fitted) => demandMonotone(fitted, x));
      await demandSavable(learner, model, x, askValues({ ...plain, x }));
    });
  }
  await inCase("a target that is always 5", async () => {
    const model = await fit({ x: plain.x, y: plain.y.map(() => 5) });
    const values = await examine(model, (fitted) => quantilesAt(fitted, plain.x, plain.u));
    const stray = values.find((value) => Math.abs(value - 5) > 1e-6);
    demand(stray === undefined, `a quantile is ${stray}.`);
  });
}

function withGaps(x: Features): Features {
  const sizes = mapColumn(x, "size", (size, row) => (row % 11 === 0 ? Number.NaN : size));
  return mapColumn(sizes, "color", (code, row) => (row % 13 === 0 ? Number.NaN : code));
}

export async function checkMissing({ fit, model, training, test }: Trial): Promise<void> {
  const x = withGaps(test.x);
  await inCase("NaN among the training parents", async () => {
    await examine(await fit({ x: withGaps(training.x), y: training.y }), (fitted) =>
      demandCalibrated(fitted, x, (value, row) => trueRank(test, row, value), [], SLICE_TOLERANCE),
    );
  });
  await inCase("NaN in new rows only", async () => examine(await model(), (fitted) => demandMonotone(fitted, x)));
}

export async function checkScale({ fit, training, test }: Trial): Promise<void> {
  for (const [description, offset, unit] of [
    ["values near 1e9", 1e9, 1],
    ["values near 1e-9", 0, 1e-9],
  ] as const) {
    const rescale = (value: number): number => offset + unit * value;
    const rankOf = (value: number, row: number): number => trueRank(test, row, (value - offset) / unit);
    await inCase(description, async () => {
      const model = await fit({ x: mapColumn(training.x, "size", rescale), y: training.y.map(rescale) });
      await examine(model, (fitted) =>
        demandCalibrated(fitted, mapColumn(test.x, "size", rescale), rankOf, slicesOf(test)),
      );
    });
  }
}
