import { expect, test, vi } from "vitest";
import { features, numbers } from "../../testing/learner-data.js";
import { neural } from "./index.js";

vi.mock("@tensorflow/tfjs", () => {
  throw new Error("not installed");
});

const x = features(numbers("size", [0, 1]));

test("a fit says what to install", async () => {
  await expect(neural({ backend: "wasm" }).fit({ x, y: Float64Array.of(0, 1) }, { seed: 1 })).rejects.toMatchObject({
    code: "missing-tensorflow",
    message: expect.stringContaining("npm install @tensorflow/tfjs @tensorflow/tfjs-backend-wasm"),
  });
});

test("a saved model loads and answers", () => {
  // Only the shortcut from the input to the median is set, so the distribution is logistic around that line.
  const weights = new Float32Array(12).with(2, 3);
  const saved = {
    backend: "native",
    encoding: {
      names: ["size"],
      inputs: [{ name: "size", valueColumn: 0, center: 0, scale: 1, levelColumns: [], missingColumn: -1 }],
    },
    architecture: { inputCount: 2, layers: [1], activation: "tanh", logits: Float64Array.of(-1, 0, 1) },
    networks: Array(5).fill(weights),
    foldSeed: 1,
    units: [{ center: 10, scale: 2 }],
  };
  const [median, upper] = neural().load(saved, "1").quantile(x, Float64Array.of(0.5, 0.9));
  expect(median).toBeCloseTo(10, 12);
  expect(upper).toBeCloseTo(10 + 2 * (3 + (Math.log(9) * Math.sqrt(3)) / Math.PI), 12);
});
