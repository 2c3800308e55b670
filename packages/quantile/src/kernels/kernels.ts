// Runs the WebAssembly in `kernels/assembly`, where each function's arguments are explained. Only fitting needs it.
import { FairError } from "@fair/core";
import { BINARY } from "./generated.js";

type Kernel = (...numbers: number[]) => number;
type Kernels = Record<"growNodes" | "askQuestions" | "addProducts", Kernel> & { readonly memory: WebAssembly.Memory };
type ArrayKind = Uint8ArrayConstructor | Int32ArrayConstructor | Float32ArrayConstructor | Float64ArrayConstructor;
type Plan = Record<string, readonly [kind: ArrayKind, length: number]>;
type Arrays<Planned extends Plan> = { [Name in keyof Planned]: InstanceType<Planned[Name][0]> };

const PAGE = 65_536;
const CACHE_LINE = 64;

let instance: Kernels | undefined;

function start(): Kernels {
  try {
    const bytes = Uint8Array.from(atob(BINARY), (character) => character.charCodeAt(0));
    return new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports as Kernels;
  } catch (cause) {
    const message = `Fitting the default learner needs WebAssembly with SIMD. In a page, fit on a worker or allow 'wasm-unsafe-eval'. The cause: ${(cause as Error).message}`;
    throw new FairError("missing-dependency", message, { cause });
  }
}

/** Arrays of zeros that kernels can read. A thread has one memory, so they last only until the next call of this. */
export function layOut<const Planned extends Plan>(plan: Planned): Arrays<Planned> {
  instance ??= start();
  const { memory } = instance;
  let end = 0;
  const placed = Object.entries(plan).map(([name, [kind, length]]) => {
    const offset = end;
    end += Math.ceil((length * kind.BYTES_PER_ELEMENT) / CACHE_LINE) * CACHE_LINE;
    return { name, kind, offset, length };
  });
  if (end > memory.buffer.byteLength) memory.grow(Math.ceil((end - memory.buffer.byteLength) / PAGE));
  new Uint8Array(memory.buffer, 0, end).fill(0);
  const arrays = placed.map(({ name, kind, offset, length }) => [name, new kind(memory.buffer, offset, length)]);
  return Object.fromEntries(arrays);
}

/** An array stands for its address, and must come from `layOut`. */
export function runKernel(name: Exclude<keyof Kernels, "memory">, ...inputs: (number | ArrayBufferView)[]): number {
  return (instance as Kernels)[name](...inputs.map((input) => (typeof input === "number" ? input : input.byteOffset)));
}
