// The LZ4 frame format, version 1.6. lz4js decodes blocks well, but misplaces a frame's checksums and verifies none.
import { xxHash32 } from "js-xxhash";
import lz4 from "lz4js";
import { joinBytes } from "../bytes.js";
import { checkHeldBytes } from "../limits.js";

const MAGIC = 0x184d2204;
/** With any value in its last four bits. */
const SKIPPABLE_MAGIC = 0x184d2a50;
const FLAG = { dictionary: 1, contentChecksum: 4, contentSize: 8, blockChecksums: 16 };
/** The two bits of the version, which is 1, and a reserved bit, which is 0. */
const FIXED_FLAGS = { mask: 0b1100_0010, value: 0b0100_0000 };
const UNCOMPRESSED = 2 ** 31;
/** One byte of a block stands for at most this many. */
const MOST_EXPANSION = 255;

class Cursor {
  at = 0;

  constructor(readonly bytes: Uint8Array) {}

  take(length: number): Uint8Array {
    if (this.at + length > this.bytes.length) throw new Error("an LZ4 frame ends too soon");
    this.at += length;
    return this.bytes.subarray(this.at - length, this.at);
  }

  number(length: number): number {
    return this.take(length).reduceRight((sum, byte) => 256 * sum + byte, 0);
  }
}

function verify(isSound: boolean, what: string): void {
  if (!isSound) throw new Error(`an LZ4 frame has a wrong ${what}`);
}

function readDescriptor(cursor: Cursor): { flags: number; blockBytes: number; size?: number } {
  const start = cursor.at;
  const [flags, sizes] = cursor.take(2);
  const isKnown = (flags & FIXED_FLAGS.mask) === FIXED_FLAGS.value && /^1[01]{2}0000$/.test(sizes.toString(2));
  verify(isKnown && !(flags & FLAG.dictionary), "descriptor");
  const size = flags & FLAG.contentSize ? cursor.number(8) : undefined;
  const hash = xxHash32(cursor.bytes.subarray(start, cursor.at));
  verify(cursor.number(1) === ((hash >>> 8) & 0xff), "header checksum");
  return { flags, blockBytes: 2 ** (8 + 2 * (sizes >> 4)), size };
}

function readFrame(cursor: Cursor): Uint8Array {
  const { flags, blockBytes, size } = readDescriptor(cursor);
  const blocks: { data: Uint8Array; isPlain: boolean; most: number }[] = [];
  for (let header = cursor.number(4); header !== 0; header = cursor.number(4)) {
    const [data, isPlain] = [cursor.take(header % UNCOMPRESSED), header >= UNCOMPRESSED];
    if (flags & FLAG.blockChecksums) verify(cursor.number(4) === xxHash32(data), "block checksum");
    blocks.push({ data, isPlain, most: isPlain ? data.length : Math.min(blockBytes, MOST_EXPANSION * data.length) });
  }
  const room = blocks.reduce((sum, { most }) => sum + most, 0);
  checkHeldBytes(room, "An Arrow buffer");
  // One buffer for all blocks, as each may refer to those before it.
  const output = new Uint8Array(room);
  let length = 0;
  for (const { data, isPlain, most } of blocks) {
    if (isPlain) output.set(data, length);
    const end = isPlain ? length + data.length : lz4.decompressBlock(data, output, 0, data.length, length);
    verify(end <= length + most, "block size");
    length = end;
  }
  const content = output.subarray(0, length);
  verify(length === (size ?? length), "content size");
  if (flags & FLAG.contentChecksum) verify(cursor.number(4) === xxHash32(content), "content checksum");
  return content;
}

export function decodeLz4Frames(bytes: Uint8Array): Uint8Array {
  const cursor = new Cursor(bytes);
  const contents: Uint8Array[] = [];
  // Some writers count the zeros that pad a buffer to eight bytes as part of it.
  while (!bytes.subarray(cursor.at).every((byte) => byte === 0)) {
    const magic = cursor.number(4);
    if (magic >>> 4 === SKIPPABLE_MAGIC >>> 4) cursor.take(cursor.number(4));
    else {
      verify(magic === MAGIC, "magic number");
      contents.push(readFrame(cursor));
    }
  }
  return joinBytes(contents);
}
