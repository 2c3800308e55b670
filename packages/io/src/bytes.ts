import { FairError } from "@fair/core";
import { quote } from "@fair/core/internal";

/** Bytes to read: in order and, where the source allows it, at any offset. */
export interface Input {
  readonly name?: string;
  readonly bytes: AsyncIterable<Uint8Array>;
  readonly seekable?: Seekable;
  /** The same bytes once more, where that is possible though they have no offsets, as in a gzipped file. */
  readonly again?: () => AsyncIterable<Uint8Array>;
}

export interface Seekable {
  readonly byteLength: number;
  slice(start: number, end?: number): ArrayBuffer | Promise<ArrayBuffer>;
}

const BLOCK_BYTES = 65_536;

export function joinBytes(parts: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const joined = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    joined.set(part, offset);
    offset += part.length;
  }
  return joined;
}

/** Part of a file, in blocks of bounded size. */
export async function* blocksOf(
  file: Seekable,
  start: number,
  end: number,
  size: number = BLOCK_BYTES,
): AsyncGenerator<Uint8Array> {
  for (let at = start; at < end; at += size) yield new Uint8Array(await file.slice(at, Math.min(end, at + size)));
}

/** Looks at the start of a stream, and gives back the whole stream. */
export async function peek<Item>(
  source: AsyncIterable<Item>,
  isEnough: (item: Item) => boolean,
): Promise<{ head: readonly Item[]; all: AsyncIterable<Item> }> {
  const iterator = source[Symbol.asyncIterator]();
  const head: Item[] = [];
  for (let next = await iterator.next(); !next.done; next = await iterator.next()) {
    head.push(next.value);
    if (isEnough(next.value)) break;
  }
  const unread = [...head];
  const replay: AsyncIterator<Item> = {
    next: async () => (unread.length > 0 ? { value: unread.shift() as Item } : iterator.next()),
    return: async () => (await iterator.return?.()) ?? { done: true, value: undefined },
  };
  return { head, all: { [Symbol.asyncIterator]: () => replay } };
}

/** The first bytes of a stream, one character each, and the whole stream. */
export async function peekStart(
  bytes: AsyncIterable<Uint8Array>,
  wanted: number = 64,
): Promise<{ start: string; all: AsyncIterable<Uint8Array> }> {
  let start = "";
  const { all } = await peek(bytes, (part) => {
    start += String.fromCharCode(...part.subarray(0, wanted - start.length));
    return start.length === wanted;
  });
  return { start, all };
}

function createDecoder(encoding: string): TextDecoder {
  try {
    return new TextDecoder(encoding, { fatal: true });
  } catch (cause) {
    const message = `There is no encoding ${quote(encoding)}. Set encoding (--encoding) to a name such as "utf-8", "windows-1252" or "utf-16le".`;
    throw new FairError("invalid-option", message, { cause });
  }
}

/** Text in blocks of bounded size. */
export async function* decodeText(bytes: AsyncIterable<Uint8Array>, encoding: string): AsyncGenerator<string> {
  const decoder = createDecoder(encoding);
  const decode = (block?: Uint8Array): string => {
    try {
      return decoder.decode(block, { stream: block !== undefined });
    } catch (cause) {
      const message = `The data is not valid ${decoder.encoding} text. Set encoding (--encoding) to the one it was saved in, such as "windows-1252" or "utf-16le".`;
      throw new FairError("invalid-encoding", message, { cause });
    }
  };
  for await (const part of bytes) {
    for (let at = 0; at < part.length; at += BLOCK_BYTES) yield decode(part.subarray(at, at + BLOCK_BYTES));
  }
  yield decode();
}

export function countOf(character: string, text: string, start: number = 0, end: number = text.length): number {
  let count = 0;
  for (let at = text.indexOf(character, start); at >= 0 && at < end; at = text.indexOf(character, at + 1)) count++;
  return count;
}
