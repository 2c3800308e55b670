import { once } from "node:events";
import { createGzip } from "node:zlib";
import { joinBytes } from "../bytes.js";
import type { Destination } from "./destination.js";

// The compressor gets blocks of one size, as its output may depend on where its input is cut.
const BLOCK_BYTES = 262_144;

export function gzipped(destination: Destination): Destination {
  const gzip = createGzip();
  const compressed: Uint8Array[] = [];
  gzip.on("data", (bytes: Uint8Array) => compressed.push(bytes));
  const block = new Uint8Array(BLOCK_BYTES);
  let filled = 0;
  const drain = (): Promise<void> => destination.write(joinBytes(compressed.splice(0)));
  return {
    staged: destination.staged,
    async write(bytes: Uint8Array): Promise<void> {
      for (let at = 0; at < bytes.length; ) {
        const part = bytes.subarray(at, at + BLOCK_BYTES - filled);
        block.set(part, filled);
        at += part.length;
        filled = (filled + part.length) % BLOCK_BYTES;
        if (filled > 0) return;
        await new Promise((done) => gzip.write(block, done));
        await drain();
      }
    },
    async close(): Promise<void> {
      await once(gzip.end(block.subarray(0, filled)), "end");
      await drain();
      await destination.close();
    },
    abandon(): void {
      gzip.destroy();
      destination.abandon();
    },
  };
}
