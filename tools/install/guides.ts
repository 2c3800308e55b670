import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { ROOT } from "../src/workspace.js";
import type { Project } from "./project.js";

/** Each guide, and the example that it says to work in a copy of. */
export const GUIDES: readonly (readonly [guide: string, example: string])[] = [
  ["review-pay", "wages"],
  ["audit-a-model", "lending"],
  ["build-a-fair-model", "lending"],
];

/** Follows a guide within a project that has the libraries, with the command that another, or the same, has installed. */
export async function expectGuideToWork(
  [guide, example]: (typeof GUIDES)[number],
  libraries: Project,
  command: Project,
): Promise<void> {
  const page = readFileSync(join(ROOT, `docs/guides/${guide}.md`), "utf8");
  const steps = Array.from(page.matchAll(/^```sh\n(.*?)^```/gms), ([, block]) => block).join("");
  cpSync(join(ROOT, "examples", example), join(libraries.folder, guide), { recursive: true });
  const script = `cd "$1"; PATH="$2:$PATH"\n${steps}`;
  await libraries.run("bash", "-euo", "pipefail", "-c", script, "-", guide, join(command.folder, "node_modules/.bin"));
  const [, handedOver] = page.split("## What you hand over");
  const files = Array.from(handedOver.matchAll(/`(\w+\.\w+)`/g), ([, file]) => file);
  expect(files.length).toBeGreaterThan(2);
  for (const file of files) expect(libraries.read(join(guide, file)), file).not.toBe("");
}
