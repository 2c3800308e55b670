import { expect, test, vi } from "vitest";
import { startEngine } from "./backend.js";

// How tfjs-node 4.22 behaves on Node 24. The check .ci/native-tensorflow tries the real one.
vi.mock("@tensorflow/tfjs-node", () => ({
  default: {
    setBackend: async () => true,
    tidy: (calculate) => calculate(),
    sum() {
      throw new TypeError("isNullOrUndefined is not a function");
    },
  },
}));

test("a native backend that starts but cannot calculate is passed over, or refused when asked for", async () => {
  const { backend, note } = await startEngine({});
  expect([backend, note.message]).toEqual(["wasm", expect.stringContaining("isNullOrUndefined")]);
  await expect(startEngine({ backend: "native" })).rejects.toMatchObject({ code: "missing-tensorflow" });
});
