import { execFile } from "node:child_process";
import { mkdir, readFile, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { test as base, expect, type Locator, type Page } from "@playwright/test";
import { STAFF_GRAPH, staff, toCsv } from "./tables.ts";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));

/** The page as a visitor uses it, and a folder to take things away to. */
export class Demo {
  readonly requests: string[] = [];

  constructor(
    readonly page: Page,
    readonly folder: string,
  ) {}

  button(name: string | RegExp): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  field(label: string): Locator {
    return this.page.getByLabel(label, { exact: true });
  }

  region(name: string | RegExp): Locator {
    return this.page.getByRole("region", { name, exact: true });
  }

  get alert(): Locator {
    return this.page.getByRole("alert");
  }

  async go(view: string): Promise<void> {
    const link = this.page.getByRole("navigation").getByRole("link", { name: view });
    await link.click();
    await expect(link).toHaveAttribute("aria-current", "page");
  }

  async example(title: string): Promise<void> {
    await this.go("Data");
    const choice = this.button(new RegExp(`^${title}`));
    await choice.click();
    await expect(choice).toHaveAttribute("aria-pressed", "true");
  }

  async upload(name: string, content: string | Buffer): Promise<void> {
    await this.go("Data");
    await this.field("Choose a file").setInputFiles({ name, mimeType: "text/csv", buffer: Buffer.from(content) });
  }

  async open(name: string, content: string): Promise<void> {
    await this.upload(name, content);
    await expect(this.region(`Columns of ${name}`)).toBeVisible();
  }

  async describe(graph: string, protectedAttribute: string, baseline: string, outcome: string): Promise<void> {
    await this.go("Graph");
    await this.field("The graph as text").fill(graph);
    await this.field("Protected attribute").selectOption(protectedAttribute);
    await this.field("Baseline").selectOption(baseline);
    await this.field("Outcome").selectOption(outcome);
  }

  /** Adapts from the graph's view, which gives way to the twins when they are ready. */
  async adapt(): Promise<void> {
    await this.go("Graph");
    await this.button("Adapt").click();
    await expect(this.region("Summary").or(this.alert)).toBeVisible();
    expect(await this.alert.allTextContents()).toEqual([]);
  }

  /** Opens a file of staff, and describes it. */
  async staff(count: number = 200): Promise<void> {
    await this.open("staff.csv", toCsv(staff(count)));
    await this.describe(STAFF_GRAPH, "group", "a", "pay");
  }

  async drop(target: Locator, name: string, text: string, hint: string): Promise<void> {
    const dataTransfer = await this.page.evaluateHandle(
      ([name, text]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([text], name));
        return transfer;
      },
      [name, text],
    );
    await target.dispatchEvent("dragover", { dataTransfer });
    await expect(this.page.getByText(hint)).toBeVisible();
    await target.dispatchEvent("drop", { dataTransfer });
  }

  /** Presses a button of the judge's view, and waits for the run, which can be long on a busy machine. */
  async judge(button: string = "Train and compare"): Promise<void> {
    await this.button(button).click();
    await expect(this.page.getByRole("progressbar", { name: "Adapting and training" })).toBeHidden({
      timeout: 240_000,
    });
  }

  /** A measure of the two judged models. */
  async measure(name: RegExp): Promise<number[]> {
    const cells = this.page.getByRole("row", { name }).locator("td b");
    await expect(cells).toHaveCount(2);
    return (await cells.allTextContents()).map(numberIn);
  }

  async figuresDrawn(): Promise<void> {
    await expect(this.page.locator(".figure svg:visible").first()).toBeVisible();
    await expect(this.page.locator("[aria-busy=true]:visible")).toHaveCount(0);
    expect(await this.alert.allTextContents()).toEqual([]);
  }

  async gap(): Promise<number[]> {
    await expect(this.region("Summary")).toBeVisible();
    return (await this.page.locator(".gap p b").allTextContents()).map(numberIn);
  }

  /** Presses a button, saves what it gives in the folder, and returns that as text. */
  async download(name: string | RegExp): Promise<string> {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.button(name).click()]);
    await download.saveAs(join(this.folder, download.suggestedFilename()));
    return this.read(download.suggestedFilename());
  }

  read(name: string): Promise<string> {
    return readFile(join(this.folder, name), "utf8");
  }

  write(name: string, text: string): Promise<void> {
    return writeFile(join(this.folder, name), text);
  }

  async code(label: string): Promise<string> {
    return (await this.region(label).textContent()) as string;
  }

  /** Runs a script in the folder, with `fair` and `tsx` at hand. */
  async shell(script: string): Promise<string> {
    const prelude = 'set -e; fair() { node "$ROOT/apps/cli/dist/fair.js" "$@"; }; PATH=$PATH:$ROOT/node_modules/.bin';
    const options = { cwd: this.folder, env: { ...process.env, ROOT } };
    return (await promisify(execFile)("bash", ["-c", `${prelude}\n${script}`], options)).stdout;
  }
}

export function numberIn(text: string): number {
  return Number.parseFloat(text.replace("−", "-").replaceAll(",", ""));
}

/** Every test also checks that the page throws nothing, and asks only its own host for files of its own. */
export const test = base.extend<{ demo: Demo }>({
  async demo({ page, context, baseURL }, use, info) {
    const demo = new Demo(page, info.outputPath("folder"));
    await mkdir(demo.folder, { recursive: true });
    await symlink(join(ROOT, "node_modules"), join(demo.folder, "node_modules"));
    const faults: string[] = [];
    context.on("request", (request) => {
      const url = request.url();
      demo.requests.push(url);
      const isOwnFile = url.startsWith(baseURL as string) && !url.includes("?") && request.method() === "GET";
      if (!isOwnFile && !/^(data|blob):/.test(url)) faults.push(`${request.method()} ${url}`);
    });
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    await page.goto("./#twins");
    await expect(demo.region("Summary")).toBeVisible();
    await use(demo);
    expect(faults).toEqual([]);
  },
});
