import { execFileSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

const PORT = Number(process.env.FAIR_DEMO_PORT ?? 4179);
// A sub-path, as on a shared host, shows that the build's addresses are relative.
const BASE = "/some/folder/";
const url = `http://localhost:${PORT}${BASE}`;

export default defineConfig({
  testDir: "tests",
  workers: 1,
  forbidOnly: true,
  reporter: "list",
  // Guards against hangs, not speed checks.
  timeout: 300_000,
  expect: { timeout: 60_000 },
  use: {
    baseURL: url,
    actionTimeout: 60_000,
    screenshot: "only-on-failure",
    viewport: { width: 1280, height: 1200 },
    launchOptions: {
      executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
      args: ["--disable-gpu", "--disable-quic"],
    },
  },
  webServer: { command: `vite preview --host localhost --port ${PORT} --strictPort --base ${BASE}`, url },
});
