import type { QuantileLearner } from "@fair/quantile";
import { neural } from "@fair/quantile/neural";
import plain from "@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm.wasm?url";
import simd from "@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm-simd.wasm?url";
import threaded from "@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm-threaded-simd.wasm?url";

/** The backend wants the address of all three files, though it fetches only one. */
export function neuralOnWasm(): QuantileLearner {
  const wasmPaths = {
    "tfjs-backend-wasm.wasm": plain,
    "tfjs-backend-wasm-simd.wasm": simd,
    "tfjs-backend-wasm-threaded-simd.wasm": threaded,
  };
  return neural({ backend: "wasm", wasmPaths });
}
