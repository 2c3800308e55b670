import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { extractDeclarations } from "./extract.js";
import { findUndocumented } from "./undocumented.js";

test("finds exports and options with no doc comment, also inherited ones", () => {
  const folder = mkdtempSync(join(tmpdir(), "fair-api-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "package.json"), '{ "name": "sample", "version": "1.0.0" }');
  writeFileSync(
    join(folder, "index.d.ts"),
    `interface BaseOptions {
      seed?: number;
    }
    /** Settings for a fit. */
    export interface FitOptions extends BaseOptions {
      /** How many trees to grow. */
      trees?: number;
      depth?: number;
    }
    /** Fits a model to the data. */
    export declare function fit(options: FitOptions): void;
    export declare const bare: number;
    export {};`,
  );
  expect(findUndocumented(extractDeclarations(folder, "index.d.ts"))).toEqual([
    "bare",
    "BaseOptions: seed?: number;",
    "FitOptions: depth?: number;",
  ]);
});
