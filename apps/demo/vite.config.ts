import { defaultClientConditions, defineConfig, type Rollup } from "vite";
import { offline } from "./offline/plugin.ts";

/** TensorFlow's chunks say so in their names, which keeps them out of the files that are fetched ahead. */
function chunkFileNames({ moduleIds }: Rollup.PreRenderedChunk): string {
  return `assets/${moduleIds.some((id) => id.includes("/@tensorflow/")) ? "tensorflow" : "[name]"}-[hash].js`;
}

export default defineConfig({
  // Relative addresses work under any path of any host.
  base: "./",
  plugins: [offline()],
  // Figures of many rows are drawn in a worker, where @fair/plot has no document to borrow.
  resolve: { conditions: ["worker", ...defaultClientConditions] },
  worker: { format: "es", rolldownOptions: { output: { chunkFileNames } } },
  // The large chunks load only when a view needs them.
  build: { chunkSizeWarningLimit: 2000 },
});
