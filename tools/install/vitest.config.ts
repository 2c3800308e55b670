import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["tools/install/*.test.ts"],
    reporters: "verbose",
    fileParallelism: false,
    testTimeout: 900_000,
    hookTimeout: 900_000,
  },
});
