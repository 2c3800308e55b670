import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import { gzipSync } from "node:zlib";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { listPublicPackages, ROOT } from "../src/workspace.js";
import { expectGuideToWork, GUIDES } from "./guides.js";
import { expectMainJobToWork } from "./main-job.js";
import { firstBlock, Project } from "./project.js";

const packages = listPublicPackages();
const store = new Project();
const tool = (name) => join(ROOT, "tools/node_modules/.bin", name);
const tarballOf = ({ name, version }) => join(store.folder, `${name.slice(1).replace("/", "-")}-${version}.tgz`);
const sizes = {};

/** Whatever else a package brings is a cost to every user, so each addition must be made here too. */
const THIRD_PARTIES = {
  "@fair/graph": /^$/,
  "@fair/adapt": /^(crc-32|fastest-levenshtein|is-any-array|jsep|ml-matrix|ml-array-\w+)$/,
};

function withSiblings(manifest) {
  const siblings = packages.filter((other) => other.manifest.name in (manifest.dependencies ?? {}));
  return [...new Set([manifest, ...siblings.flatMap((sibling) => withSiblings(sibling.manifest))])];
}

function filesIn(folder) {
  return readdirSync(folder, { recursive: true })
    .map((file) => join(folder, file))
    .filter((file) => statSync(file).isFile());
}

const kilobytes = (files, sizeOf) => Math.round(files.reduce((sum, file) => sum + sizeOf(file), 0) / 1000);

beforeAll(() => store.run("npm", "--prefix", ROOT, "run", "pack", "--", store.folder));
afterAll(() => {
  store.remove();
  console.table(sizes);
});

describe.each(packages.map((each) => [each.manifest.name, each]))("%s", (name, { folder, manifest }) => {
  let project = null;
  let installed = [];
  const needed = withSiblings(manifest);

  beforeAll(async () => {
    project = new Project();
    await project.run("npm", "install", ...needed.map(tarballOf));
    const paths = Object.keys(JSON.parse(project.read("package-lock.json")).packages).filter(Boolean);
    installed = paths.map((path) => path.split("node_modules/").at(-1));
    sizes[name] = {
      packages: installed.length,
      "tarball kB": kilobytes([tarballOf(manifest)], (file) => statSync(file).size),
      "installed kB": kilobytes(filesIn(join(project.folder, "node_modules")), (file) => statSync(file).size),
    };
  });
  afterAll(() => project.remove());

  test("carries its licence and README, and no tests", () => {
    const home = join("node_modules", name);
    expect(project.read(join(home, "LICENSE"))).toBe(readFileSync(join(ROOT, "LICENSE"), "utf8"));
    expect(project.read(join(home, "README.md"))).toContain(name);
    expect(filesIn(join(project.folder, home)).filter((file) => /\.test\.|\/(fixtures|testing)\//.test(file))).toEqual(
      [],
    );
  });

  test("brings only what it needs", () => {
    const others = installed.filter((each) => !needed.some((sibling) => sibling.name === each));
    expect(others.filter((each) => /^@tensorflow\/|^ml-random-forest$/.test(each))).toEqual([]);
    if (THIRD_PARTIES[name]) expect(others.filter((each) => !THIRD_PARTIES[name].test(each))).toEqual([]);
  });

  test("passes publint", () => project.run(tool("publint"), "--strict", tarballOf(manifest)));

  if (manifest.bin) {
    test("runs the main job", () => expectMainJobToWork(project, "node_modules/.bin/fair"));
    test.concurrent.for(GUIDES)("runs the guide %s", (guide) => expectGuideToWork(guide, project, project));
    return;
  }

  const entries = Object.keys(manifest.exports)
    .filter((path) => path !== "./internal")
    .map((path) => posix.join(name, path));
  const reexport = (names) => names.map((entry, i) => `export * as entry${i} from "${entry}";\n`).join("");

  test("passes are-the-types-wrong", () => project.run(tool("attw"), "--profile=esm-only", tarballOf(manifest)));

  test("runs its README's example under plain Node", async () => {
    project.write("example.js", firstBlock(`${folder}/README.md`, "js"));
    await project.run("node", "example.js");
  });

  test.each([
    ["nodenext", "nodenext"],
    ["bundler", "preserve"],
  ])("type-checks under %s", async (moduleResolution, module) => {
    project.write("example.js", firstBlock(`${folder}/README.md`, "js"));
    project.write("entries.ts", reexport(entries));
    const compilerOptions = {
      module,
      moduleResolution,
      target: "es2023",
      checkJs: true,
      noEmit: true,
      strict: true,
      // The example is JavaScript, so its own functions have no annotations.
      noImplicitAny: false,
      types: ["node"],
      typeRoots: [join(ROOT, "node_modules/@types")],
    };
    project.write("tsconfig.json", JSON.stringify({ compilerOptions, files: ["example.js", "entries.ts"] }));
    await project.run(join(ROOT, "node_modules/.bin/tsc"));
  });

  test("bundles for browsers with Vite", async () => {
    project.write("main.js", `import * as library from "${name}"; globalThis.library = library;`);
    project.write("index.html", '<script type="module" src="./main.js"></script>');
    expect(await project.run(tool("vite"), "build")).not.toMatch(/externalized for browser/);
    const bundle = filesIn(join(project.folder, "dist/assets"));
    if (existsSync(join(project.folder, "node_modules", name, "dist/worker.js"))) {
      expect(bundle.filter((file) => /\/worker-/.test(file))).not.toEqual([]);
    }
    const page = bundle.filter((file) => /\/index-/.test(file));
    const gzipped = (file) => gzipSync(readFileSync(file)).length;
    Object.assign(sizes[name], {
      "bundle kB": kilobytes(page, (file) => statSync(file).size),
      "gzipped kB": kilobytes(page, gzipped),
      "gzipped with workers kB": kilobytes(bundle, gzipped),
    });
  });
});
