import { spawnSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

const PORT = Number(process.env.FAIR_DEMO_PORT ?? 4179);
// A sub-path, as on a shared host, shows that the build's addresses are relative.
const BASE = "/some/folder/";
const url = `http://localhost:${PORT}${BASE}`;
const FIREFOX_TESTS = "firefox.spec.ts";

/** A browser that is absent fails only its own tests. */
const onPath = (name: string): string => spawnSync("which", [name], { encoding: "utf8" }).stdout.trim() || name;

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
  },
  projects: [
    {
      name: "chromium",
      testIgnore: FIREFOX_TESTS,
      use: {
        launchOptions: {
          executablePath: process.env.CHROMIUM ?? onPath("chromium"),
          args: ["--disable-gpu", "--disable-quic"],
        },
      },
    },
    {
      name: "firefox",
      testMatch: FIREFOX_TESTS,
      // This channel drives an ordinary Firefox over WebDriver BiDi, in place of Playwright's patched build.
      use: {
        browserName: "firefox",
        channel: "moz-firefox",
        launchOptions: { executablePath: process.env.FIREFOX ?? onPath("firefox-esr") },
      },
    },
  ],
  webServer: { command: `vite preview --host localhost --port ${PORT} --strictPort --base ${BASE}`, url },
});
