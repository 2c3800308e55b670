import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Extractor, ExtractorConfig, ExtractorLogLevel } from "@microsoft/api-extractor";
import { ROOT } from "../workspace.js";

function runExtractor(packageFolder: string, typesFile: string, bundledPackages: string[]): string {
  const scratch = mkdtempSync(join(tmpdir(), "fair-api-"));
  const entry = join(packageFolder, typesFile);
  const ignored = { default: { logLevel: ExtractorLogLevel.None, addToApiReportFile: false } };
  const config = ExtractorConfig.prepare({
    configObjectFullPath: undefined,
    packageJsonFullPath: join(packageFolder, "package.json"),
    configObject: {
      projectFolder: packageFolder,
      mainEntryPointFilePath: entry,
      bundledPackages,
      newlineKind: "lf",
      compiler: {
        overrideTsconfig: {
          files: [entry],
          compilerOptions: {
            module: "nodenext",
            target: "es2023",
            types: ["node"],
            typeRoots: [join(ROOT, "node_modules/@types")],
            skipLibCheck: true,
          },
        },
      },
      apiReport: {
        enabled: true,
        reportFileName: "entry",
        reportFolder: scratch,
        reportTempFolder: scratch,
        includeForgottenExports: true,
      },
      messages: {
        compilerMessageReporting: { default: { logLevel: ExtractorLogLevel.Error } },
        extractorMessageReporting: ignored,
        tsdocMessageReporting: ignored,
      },
    },
  });
  try {
    const result = Extractor.invoke(config, {
      localBuild: true,
      messageCallback: (message) => {
        message.handled = message.logLevel !== ExtractorLogLevel.Error;
      },
    });
    if (!result.succeeded) throw new Error(`API Extractor could not read ${entry}.`);
    const report = readFileSync(join(scratch, "entry.api.md"), "utf8");
    return report
      .slice(report.indexOf("```ts") + "```ts".length, report.lastIndexOf("```"))
      .replace("// (No @packageDocumentation comment for this package)", "")
      .trim();
  } finally {
    rmSync(scratch, { recursive: true });
  }
}

/** API Extractor's listing of one built entry point: its exports, and the unexported types that they mention. */
export function extractDeclarations(packageFolder: string, typesFile: string): string {
  const listing = runExtractor(packageFolder, typesFile, []);
  // A type from a sibling's /internal is in no report of its own, yet users see it here, so it is spelt out.
  const siblings = Array.from(listing.matchAll(/from '(@fair\/[\w-]+)\/internal'/g), ([, name]) => name);
  return siblings.length > 0 ? runExtractor(packageFolder, typesFile, siblings) : listing;
}
