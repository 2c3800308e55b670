import { expect, test, vi } from "vitest";
import { draws, features, largestGap, mean, numbers, quantilesAt } from "../../testing/learner-data.js";
import { sparseDesign } from "../design-matrix.js";
import { startEngine } from "./backend.js";
import { FOLDS } from "./folds.js";
import { neural } from "./index.js";
import { ACTIVATIONS, plainNetwork, weightCount } from "./network.js";
import { settingsFor } from "./options.js";
import { TensorNetworks } from "./tensor-networks.js";

// .ci/native-tensorflow sets this to "native".
const expectedBackend = process.env.FAIR_EXPECTED_BACKEND ?? "wasm";
const size = draws(800, 1, (random) => 4 * random.uniform() - 2);
const x = features(numbers("size", size));
const spread = size.map((value) => 0.4 + 0.1 * value);
const y = draws(800, 2).map((noise, row) => size[row] ** 2 + spread[row] * noise);
const fit = (options, data = {}, context = {}) => neural(options).fit({ x, y, ...data }, { seed: 1, ...context });

test("it reports the backend that really trained it, and prints nothing", async () => {
  const log = vi.spyOn(console, "log");
  const model = await fit({ iterations: 2 });
  expect(model.backend).toBe(expectedBackend);
  expect(model.warnings).toEqual([{ code: "neural-backend", message: expect.stringContaining(expectedBackend) }]);
  expect((await startEngine({})).tf.getBackend()).toBe({ native: "tensorflow", wasm: "wasm" }[expectedBackend]);
  expect(log).not.toHaveBeenCalled();
});

test("it learns a curve and its spread", async () => {
  const model = await fit({});
  const errors = quantilesAt(model, x, 0.9).map((value, row) =>
    Math.abs(value - size[row] ** 2 - 1.2816 * spread[row]),
  );
  // The best straight line is off by about 1.
  expect(mean(errors)).toBeLessThan(0.12);
});

test.each([...ACTIVATIONS.keys()])("plain arithmetic agrees with TensorFlow under %s", async (activation) => {
  const { tf } = await startEngine({});
  const architecture = { inputCount: 2, layers: [4, 3], activation, logits: Float64Array.of(-2, -0.5, 0, 1, 2) };
  const count = weightCount(architecture);
  const weights = Float32Array.from(draws(FOLDS * count, 3));
  const networks = new TensorNetworks(tf, architecture, settingsFor({}, 1), weights.slice());
  const expected = tf.tidy(() =>
    networks.quantiles(new Float32Array(2 * FOLDS).map((_, cell) => (cell % 2 ? -0.75 : 1))).arraySync(),
  );
  networks.dispose();
  const input = { name: "size", valueColumn: 0, center: 0, scale: 1, levelColumns: [], missingColumn: -1 };
  const row = sparseDesign(features(numbers("size", [-0.75])), { names: ["size"], inputs: [input] });
  for (let fold = 0; fold < FOLDS; fold++) {
    const knots = new Float64Array(5);
    plainNetwork(architecture, weights.subarray(fold * count))(row, 0, knots);
    expect(largestGap(knots, expected[fold])).toBeLessThan(1e-4);
    expect(knots).toEqual(knots.toSorted());
  }
});

test.each([
  ["adam", "elu"],
  ["rmsprop", "relu"],
  ["sgd", "sigmoid"],
])("%s with %s learns, and leaks no tensor", async (optimizer, activation) => {
  const { tf } = await startEngine({});
  const before = tf.memory().numTensors;
  const model = await fit({ optimizer, activation, layers: [4, 4], iterations: 60, batchSize: 16 }, { y: size });
  expect(tf.memory().numTensors).toBe(before);
  expect(mean(quantilesAt(model, x, 0.5).map((value, row) => Math.abs(value - size[row])))).toBeLessThan(0.3);
});

test("an abort in mid-training leaks no tensor", async () => {
  const { tf } = await startEngine({});
  const before = tf.memory().numTensors;
  const controller = new AbortController();
  await expect(
    fit({}, {}, { signal: controller.signal, onProgress: () => controller.abort(new Error("stop")) }),
  ).rejects.toThrow("stop");
  expect(tf.memory().numTensors).toBe(before);
});

test("the seed decides the model, even when fits interleave", async () => {
  const { signal } = new AbortController();
  const [a, b, c] = await Promise.all([1, 2, 1].map((seed) => fit({ iterations: 30 }, {}, { seed, signal })));
  expect(c.state).toEqual(a.state);
  expect(b.state.networks).not.toEqual(a.state.networks);
});

test("it stops early on noise, once for each start", async () => {
  const steps = [];
  await fit({ restarts: 1, patience: 20 }, { y: draws(800, 9) }, { onProgress: ({ done }) => steps.push(done) });
  expect(steps.filter((done) => done === 20)).toHaveLength(2);
  expect(Math.max(...steps)).toBeLessThan(200);
});

test("strata must be the fit's, and options are checked", async () => {
  const model = await fit({ iterations: 1 }, { x: { ...x, strata: Int32Array.from(size, (_, row) => row % 2) } });
  expect(() => quantilesAt(model, x, 0.5)).toThrow(/strata 0 to 1/);
  expect(() => neural({ layer: [3] })).toThrow(/Did you mean "layers"/);
  expect(() => neural({ layers: [0] })).toThrow(/whole numbers from 1/);
});
