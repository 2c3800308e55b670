// Runs the WebAssembly in `kernels/assembly`, where each function's arguments are explained. Only fitting needs it.
import { FairError } from "@fair/core";
import { BINARY } from "./generated.js";

type Kernel = (...numbers: number[]) => number;
type Kernels = Record<"growNodes" | "addProducts" | "sortNumbers", Kernel>;
type ArrayKind = Uint8ArrayConstructor | Int32ArrayConstructor | Float32ArrayConstructor | Float64ArrayConstructor;
type Plan = Record<string, readonly [kind: ArrayKind, length: number]>;
type Arrays<Planned extends Plan> = { [Name in keyof Planned]: InstanceType<Planned[Name][0]> };

const PAGE = 65_536;
const CACHE_LINE = 64;
/** Pages cost nothing until they are used. */
const HEADROOM = 2;

interface Instance {
  readonly kernels: Kernels;
  readonly buffer: ArrayBuffer;
}

let compiled: WebAssembly.Module | undefined;
let instance: Instance | undefined;

function compile(): WebAssembly.Module {
  try {
    const bytes = Uint8Array.from(atob(BINARY), (character) => character.charCodeAt(0));
    return new WebAssembly.Module(bytes);
  } catch (cause) {
    const message = `Fitting the default learner needs WebAssembly with SIMD. In a page, fit on a worker or allow 'wasm-unsafe-eval'. The cause: ${(cause as Error).message}`;
    throw new FairError("missing-dependency", message, { cause });
  }
}

/** V8 reserves 10 GB of addresses for each memory, however small, unless it is told to check bounds itself. */
function reserve(pages: number): WebAssembly.Memory {
  try {
    return new WebAssembly.Memory({ initial: pages });
  } catch (cause) {
    const message = `Fitting could not reserve ${Math.ceil((pages * PAGE) / 2 ** 20)} MiB of WebAssembly memory. Under a limit on virtual memory (ulimit -v), set NODE_OPTIONS=--disable-wasm-trap-handler, or raise the limit by 10 GB for each thread. Otherwise fit on fewer rows.`;
    throw new FairError("too-large", message, { cause });
  }
}

/** Growing a memory detaches its buffer, after which V8 checks for that at every use of any typed array. */
function withRoomFor(bytes: number): Instance {
  if (instance && bytes <= instance.buffer.byteLength) return instance;
  compiled ??= compile();
  const memory = reserve(1 + Math.ceil((HEADROOM * bytes) / PAGE));
  return { kernels: new WebAssembly.Instance(compiled, { env: { memory } }).exports as Kernels, buffer: memory.buffer };
}

/** Arrays of zeros that kernels can read. A thread has one memory, so they last only until the next call of this. */
export function layOut<const Planned extends Plan>(plan: Planned): Arrays<Planned> {
  let end = 0;
  const placed = Object.entries(plan).map(([name, [kind, length]]) => {
    const offset = end;
    end += Math.ceil((length * kind.BYTES_PER_ELEMENT) / CACHE_LINE) * CACHE_LINE;
    return { name, kind, offset, length };
  });
  instance = withRoomFor(end);
  const { buffer } = instance;
  new Uint8Array(buffer, 0, end).fill(0);
  const arrays = placed.map(({ name, kind, offset, length }) => [name, new kind(buffer, offset, length)]);
  return Object.fromEntries(arrays);
}

/** An array stands for its address, and must come from `layOut`. */
export function runKernel(name: keyof Kernels, ...inputs: (number | ArrayBufferView)[]): number {
  return (instance as Instance).kernels[name](
    ...inputs.map((input) => (typeof input === "number" ? input : input.byteOffset)),
  );
}
