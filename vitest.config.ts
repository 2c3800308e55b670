import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["{packages,apps}/*/src/**/*.test.ts", "{docs,examples}/**/*.test.ts", "tools/src/**/*.test.ts"],
    // The default leaves one core idle, which is half of a small machine.
    maxWorkers: "100%",
    // A guard against hangs, not a speed check: timings belong in the benchmark.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    // Built siblings load as they do for users, which their workers need.
    server: { deps: { external: [/\/packages\/[^/]+\/dist\//] } },
  },
});
