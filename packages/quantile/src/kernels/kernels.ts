// Runs the WebAssembly in `kernels/assembly`, where each function's arguments are explained. Only fitting cannot do without it.
import { FairError, isFairError } from "@fair/core";
import { BINARY } from "./generated.js";

type KernelName =
  | "addProducts"
  | "correctRanks"
  | "correctScores"
  | "countRanks"
  | "countRatios"
  | "expectCells"
  | "findLeaves"
  | "findMargins"
  | "findSpans"
  | "gainOf"
  | "growTree"
  | "meanByLeaf"
  | "rake"
  | "scoreRows"
  | "sortNumbers"
  | "sumByCodes"
  | "sumFactors"
  | "sumLeaves";
type Kernels = Record<KernelName, (...numbers: number[]) => number>;
type ArrayKind = Uint8ArrayConstructor | Int32ArrayConstructor | Float32ArrayConstructor | Float64ArrayConstructor;
type Numbers = Uint8Array | Uint16Array | Int32Array | Float32Array | Float64Array;
/** Room for so many zeros, or for anything if the kernel writes before it reads. */
type Room = readonly [kind: ArrayKind, length: number, isUnset?: "unset"];
/** A list of arrays of one kind is passed as one array. */
type Argument = number | Numbers | readonly Numbers[] | Room;
type Passed<Given> = Given extends Room ? InstanceType<Given[0]> : Given extends readonly (infer Part)[] ? Part : Given;

const PAGE = 65_536;
const MOST_PAGES = 65_536;
const CACHE_LINE = 64;
/** The kernels' own constants lie below this address. */
const FIRST_FREE = 4096;
/** Pages cost nothing until they are used. */
const HEADROOM = 2;

interface Instance {
  readonly kernels: Kernels;
  readonly words: Int32Array<ArrayBuffer>;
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
  if (instance && bytes <= instance.words.byteLength) return instance;
  compiled ??= compile();
  const pages = Math.ceil(bytes / PAGE);
  const memory = reserve(Math.max(pages, Math.min(HEADROOM * pages, MOST_PAGES)));
  const kernels = new WebAssembly.Instance(compiled, { env: { memory } }).exports as Kernels;
  return { kernels, words: new Int32Array(memory.buffer) };
}

/** A kernel saves each row about the time that it takes to copy this many bytes of a model, and a call costs a few rows. */
const SAVED = { bytesPerRow: 2 ** 14, rowsPerCall: 32 };
let isRefused = false;

/** Runs a kernel on so many rows and bytes of a model. It gives nothing if the rows are too few, or WebAssembly is refused here. */
export function byKernels<Result>(rows: number, modelBytes: number, run: () => Result): Result | undefined {
  if (rows < SAVED.rowsPerCall + modelBytes / SAVED.bytesPerRow || isRefused) return undefined;
  try {
    return run();
  } catch (error) {
    if (!isFairError(error)) throw error;
    isRefused = true;
    return undefined;
  }
}

/** The room that `size` numbers take where a kernel reads four at a time. */
export const strideOf = (size: number): number => (size + 3) & ~3;

const isRoom = (argument: Argument): argument is Room => typeof (argument as Room)[0] === "function";

function roomFor(argument: Exclude<Argument, number>): Room {
  if (ArrayBuffer.isView(argument)) return [argument.constructor as ArrayKind, argument.length];
  if (isRoom(argument)) return argument;
  let length = 0;
  for (let k = 0; k < argument.length; k++) length += argument[k].length;
  return [(argument[0]?.constructor ?? Int32Array) as ArrayKind, length];
}

function place(argument: Exclude<Argument, number>, words: Int32Array<ArrayBuffer>, address: number): Numbers {
  const room = roomFor(argument);
  const array = new room[0](words.buffer, address, room[1]);
  words[address / 4 - 1] = room[1];
  if (ArrayBuffer.isView(argument)) array.set(argument);
  else if (!isRoom(argument)) {
    for (let k = 0, filled = 0; k < argument.length; filled += argument[k++].length) array.set(argument[k], filled);
  } else if (!argument[2]) array.fill(0);
  return array;
}

/**
 * Calls a kernel with these arguments, in their order. Arrays are copied in, which costs far less than any loop over
 * them. It gives each as the kernel left it. A thread has one memory, so those last only until the next call,
 * which may take them as its own first arguments.
 */
export function runKernel<const Given extends Record<string, Argument>>(
  name: KernelName,
  given: Given,
): { [Name in keyof Given]: Passed<Given[Name]> } & { returned: number } {
  const keys = Object.keys(given);
  const numbers = Object.values(given);
  let end = FIRST_FREE;
  for (let k = 0; k < keys.length; k++) {
    const argument = numbers[k];
    if (typeof argument === "number") continue;
    const room = roomFor(argument);
    numbers[k] = end + CACHE_LINE;
    end += CACHE_LINE * (1 + Math.ceil((room[1] * room[0].BYTES_PER_ELEMENT) / CACHE_LINE));
  }
  instance = withRoomFor(end + CACHE_LINE);
  const passed: Record<string, Numbers | number> = {};
  for (let k = 0; k < keys.length; k++) {
    const argument = given[keys[k]];
    if (typeof argument !== "number") passed[keys[k]] = place(argument, instance.words, numbers[k] as number);
  }
  passed.returned = instance.kernels[name](...(numbers as number[]));
  return passed as never;
}
