import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import type { Plugin, Rollup } from "vite";

/** These are kept only once the neural learner has asked for them. */
function isTensorFlow(file: Rollup.OutputAsset | Rollup.OutputChunk): boolean {
  return file.fileName.endsWith(".wasm") || /^assets\/tensorflow/.test(file.fileName);
}

/** Adds a service worker that keeps the app's files, so that the page goes on working without a connection. */
export function offline(): Plugin {
  return {
    name: "offline",
    enforce: "post",
    generateBundle(_, bundle) {
      const files = Object.values(bundle).flatMap((file) => (isTensorFlow(file) ? [] : [file.fileName]));
      const version = createHash("sha256").update(Object.keys(bundle).join()).digest("hex").slice(0, 12);
      const code = readFileSync(new URL("./service-worker.js", import.meta.url), "utf8");
      const source = `const BUILD = ${JSON.stringify({ version, files: ["./", ...files] })};\n${code}`;
      this.emitFile({ type: "asset", fileName: "service-worker.js", source });
    },
  };
}
