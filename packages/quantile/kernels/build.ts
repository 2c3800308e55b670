// Compiles the kernels into a module of text, which Node, browsers and bundlers all load with no configuration.
import { writeFileSync } from "node:fs";
import asc from "assemblyscript/asc";

const FLAGS = ["-O3", "--enable", "simd", "--runtime", "stub", "--noAssert", "--importMemory"];
/** `runKernel` lays arrays out from this address on. No vector crosses into JavaScript, which warning 112 is about. */
FLAGS.push("--lowMemoryLimit", "4096", "--disableWarning", "112");

function writeFile(_name: string, binary: Uint8Array | string): void {
  const text = `export const BINARY: string = "${Buffer.from(binary).toString("base64")}";\n`;
  writeFileSync("src/kernels/generated.ts", `// Built from kernels/assembly.\n${text}`);
}

const { error } = await asc.main(["kernels/assembly/index.ts", "--outFile", "kernels.wasm", ...FLAGS], {
  stderr: process.stderr,
  writeFile,
});
if (error) throw error;
