// Splits a tree of data into JSON and typed arrays, and joins them again.
import { FairError } from "../errors.js";

const ARRAY_TYPES = {
  f64: Float64Array,
  f32: Float32Array,
  i32: Int32Array,
  u32: Uint32Array,
  i16: Int16Array,
  u16: Uint16Array,
  i8: Int8Array,
  u8: Uint8Array,
};
const MOST_DEPTH = 200;

/** Data that a model file can hold: JSON values, any number, and typed arrays of up to 32-bit integers or of floats. */
export type Saved = null | undefined | boolean | number | string | object;

export function corruptModel(reason: string): FairError {
  return new FairError("corrupt-model", `The model file is damaged: ${reason}. Copy it again or refit the model.`);
}

function unsavable(what: string): FairError {
  const message = `A model file holds plain data and typed arrays, and cannot hold ${what}. Change the learner's save hook.`;
  return new FairError("unsavable-model", message);
}

export function flatten(content: Saved): { tree: unknown; arrays: ArrayBufferView[] } {
  const arrays: ArrayBufferView[] = [];
  const visit = (value: unknown, depth: number): unknown => {
    if (depth > MOST_DEPTH) throw unsavable(`data nested more than ${MOST_DEPTH} deep`);
    if (typeof value === "number" && Object.is(value, -0)) return { $number: "-0" };
    if (typeof value === "number") return Number.isFinite(value) ? value : { $number: String(value) };
    if (value === null || value === undefined) return null;
    if (typeof value === "string" || typeof value === "boolean") return value;
    if (Array.isArray(value)) return Array.from(value, (item) => visit(item, depth + 1));
    const tag = Object.prototype.toString.call(value).slice("[object ".length, -1);
    const type = Object.entries(ARRAY_TYPES).find(([, array]) => array.name === tag)?.[0];
    if (type) {
      arrays.push(value as ArrayBufferView);
      return { $array: type, length: (value as Uint8Array).length };
    }
    if (tag !== "Object") throw unsavable(`a ${tag}`);
    const entries = Object.entries(value).filter(([, item]) => item !== undefined);
    // A doubled "$" keeps a user's key apart from the two markers above.
    return Object.fromEntries(entries.map(([key, item]) => [key.replace(/^\$/, "$$$$"), visit(item, depth + 1)]));
  };
  return { tree: visit(content, 0), arrays };
}

function specialNumber(spelling: unknown): number {
  if (["NaN", "Infinity", "-Infinity", "-0"].includes(spelling as string)) return Number(spelling);
  throw corruptModel("a number is misspelt");
}

/** Arrays are read one after another, so no file can claim more memory than its own size. */
export function revive(tree: unknown, arrayBytes: Uint8Array): Saved {
  let offset = 0;
  const nextArray = (type: unknown, length: unknown): Saved => {
    if (typeof type !== "string" || !Object.hasOwn(ARRAY_TYPES, type))
      throw corruptModel("an array has an unknown type");
    const TypedArray = ARRAY_TYPES[type as keyof typeof ARRAY_TYPES];
    const end = Number.isSafeInteger(length) ? offset + (length as number) * TypedArray.BYTES_PER_ELEMENT : -1;
    if (end < offset || end > arrayBytes.length) throw corruptModel("an array runs past the end of the file");
    const copy = new Uint8Array(arrayBytes.subarray(offset, end));
    offset = end;
    return new TypedArray(copy.buffer);
  };
  const visit = (value: unknown, depth: number): Saved => {
    if (depth > MOST_DEPTH) throw corruptModel(`its data is nested more than ${MOST_DEPTH} deep`);
    if (typeof value !== "object" || value === null) return value as Saved;
    if (Array.isArray(value)) return value.map((item) => visit(item, depth + 1));
    if ("$number" in value) return specialNumber(value.$number);
    if ("$array" in value) return nextArray(value.$array, (value as { length?: unknown }).length);
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [key.replace(/^\$/, ""), visit(item, depth + 1)]),
    );
  };
  const content = visit(tree, 0);
  if (offset !== arrayBytes.length) throw corruptModel("it has bytes that belong to no array");
  return content;
}
