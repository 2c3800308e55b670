import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { text } from "node:stream/consumers";
import { ROOT } from "../src/workspace.js";

/** A user's shell knows nothing of this checkout, whose scripts put its programs and modules within reach. */
const USER_ENVIRONMENT: NodeJS.ProcessEnv = {
  ...process.env,
  NODE_PATH: undefined,
  NODE_ENV: undefined,
  PATH: process.env.PATH?.split(delimiter)
    .filter((folder) => !folder.startsWith(ROOT))
    .join(delimiter),
};

/** A user's new project, outside the checkout. */
export class Project {
  readonly folder: string = mkdtempSync(join(tmpdir(), "fair-install-"));

  constructor() {
    this.write("package.json", '{ "private": true, "type": "module" }');
  }

  write(file: string, content: string): void {
    writeFileSync(join(this.folder, file), content);
  }

  read(file: string): string {
    return readFileSync(join(this.folder, file), "utf8");
  }

  /** Gives what the program printed, and throws that if it fails. */
  async run(program: string, ...args: string[]): Promise<string> {
    const child = spawn(program, args, { cwd: this.folder, env: USER_ENVIRONMENT, stdio: ["ignore", "pipe", "pipe"] });
    const [stdout, stderr, [status]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, "close"),
    ]);
    if (status !== 0) throw new Error(`${program} ${args.join(" ")} failed:\n${stdout}${stderr}`);
    return stdout + stderr;
  }

  remove(): void {
    rmSync(this.folder, { recursive: true });
  }
}

/** The first block of code in a language, in one of the repository's pages. */
export function firstBlock(page: string, language: string, heading = ""): string {
  const markdown = readFileSync(join(ROOT, page), "utf8");
  const block = new RegExp(`${heading}.*?^\`\`\`${language}\n(.*?)^\`\`\``, "ms").exec(markdown)?.[1];
  if (!block) throw new Error(`${page} has no ${language} block.`);
  return block;
}
