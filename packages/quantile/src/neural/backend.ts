// The only file that loads TensorFlow, and only when a fit starts.
import { FairError, type Warning } from "@fair/core";
import type * as tfjs from "@tensorflow/tfjs";
import type { NeuralOptions } from "./options.js";

export type TensorFlow = typeof tfjs;

/** TensorFlow, ready to train. */
export interface Engine {
  readonly tf: TensorFlow;
  readonly backend: "native" | "wasm";
  readonly note: Warning;
}

const NATIVE_PACKAGE = "@tensorflow/tfjs-node";
const INSTALL_NATIVE = `run "npm install ${NATIVE_PACKAGE}" on Node 20 or 22`;
const WASM_PACKAGES = "@tensorflow/tfjs @tensorflow/tfjs-backend-wasm";

function firstLine(error: unknown): string {
  return String((error as Error)?.message ?? error).split("\n")[0];
}

/** Node gives a CommonJS package as the default export; bundlers give its ES build. */
function exportsOf<Module>(module: Module): Module {
  return (module as { default?: Module }).default ?? module;
}

async function startNative(): Promise<TensorFlow> {
  // The name is not a literal, so that bundlers leave it alone.
  const tf = exportsOf<TensorFlow>(await import(/* @vite-ignore */ /* webpackIgnore: true */ NATIVE_PACKAGE));
  if (!(await tf.setBackend("tensorflow"))) throw new Error("its backend did not start");
  // On Node 23 and later, tfjs-node 4.22 starts, and then throws at its first calculation.
  tf.tidy(() => void tf.sum([1, 2]).dataSync());
  return tf;
}

async function startWasm(paths: NeuralOptions["wasmPaths"]): Promise<TensorFlow> {
  const tf = exportsOf(await import("@tensorflow/tfjs"));
  const wasm = exportsOf(await import("@tensorflow/tfjs-backend-wasm"));
  if (!Object.hasOwn(tf.engine().registry, "wasm")) {
    // These networks are too small to gain from threads, which also fail to start from a bundle.
    tf.env().set("WASM_HAS_MULTITHREAD_SUPPORT", false);
    if (paths) wasm.setWasmPaths(typeof paths === "string" ? paths.replace(/\/?$/, "/") : paths);
  }
  if (!(await tf.setBackend("wasm")))
    throw new Error("its .wasm file did not load; set wasmPaths to where it is served");
  return tf;
}

function engine(tf: TensorFlow, backend: Engine["backend"], remark: string = ""): Engine {
  const message = `The neural learner trained on TensorFlow's ${backend} backend.${remark}`;
  return { tf, backend, note: { code: "neural-backend", message } };
}

/** Starts the native backend if it is wanted and works, and the wasm backend otherwise. */
export async function startEngine({ backend = "auto", wasmPaths }: NeuralOptions): Promise<Engine> {
  let remark = "";
  if (backend === "native" || (backend === "auto" && globalThis.process?.versions?.node)) {
    try {
      return engine(await startNative(), "native");
    } catch (cause) {
      const failure = `${NATIVE_PACKAGE} did not work (${firstLine(cause)}).`;
      const message = `${failure} Choose the wasm backend, or ${INSTALL_NATIVE}.`;
      if (backend === "native") throw new FairError("missing-tensorflow", message, { cause });
      if ((cause as { code?: string }).code !== "ERR_MODULE_NOT_FOUND") remark = ` ${failure}`;
    }
  }
  try {
    return engine(await startWasm(wasmPaths), "wasm", remark);
  } catch (cause) {
    const message = `The neural learner needs TensorFlow.js to train, which did not load (${firstLine(cause)}).${remark} Run "npm install ${WASM_PACKAGES}", or ${INSTALL_NATIVE}.`;
    throw new FairError("missing-tensorflow", message, { cause });
  }
}
