import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { DATA_SETS, type DataName, type DataSet, roleFlags, writeRows } from "../data/data-sets.js";
import { absentPeer, findPeer, type PeerRun, peerJob } from "./peers.js";
import { ROOT, type Run, runFair, runJob, THREADS } from "./processes.js";

/** A file of the shared folder is absent. The section that needs it is skipped, and has not failed. */
export class MissingData extends Error {}

/** What the sections of one run share: the data, a scratch folder and the yardstick. */
export class Session {
  constructor(
    private readonly sharedFolder: string,
    private readonly scratchFolder: string,
    /** A built checkout of an earlier release. */
    readonly against?: string,
  ) {}

  shared(name: string): string {
    const path = join(this.sharedFolder, name);
    if (existsSync(path)) return path;
    throw new MissingData(`there is no ${path}. Name the shared folder with --shared.`);
  }

  /** What a Python script of the shared folder prints. */
  python(name: string): string {
    const [script, python] = [this.shared(name), findPeer("LightGBM")];
    if (!python) throw new MissingData("there is no Python with LightGBM, scikit-learn and pandas.");
    const { status, stdout, stderr } = spawnSync(python, ["-B", script], { cwd: ROOT, encoding: "utf8" });
    if (status !== 0) throw new Error(`${name} printed:\n${stdout}${stderr}`);
    return stdout;
  }

  scratch(name: string): string {
    return join(this.scratchFolder, name);
  }

  /** A data set, cut or repeated to a number of rows if one is given. */
  data(name: DataName, rowCount?: number): DataSet {
    const { file, ...roles } = DATA_SETS[name];
    const whole = { ...roles, file: this.shared(`data/${file}`), graph: this.shared(`data/${file.split(".")[0]}.dag`) };
    if (rowCount === undefined) return whole;
    const part = this.scratch(`${name}-${rowCount}.csv`);
    if (!existsSync(part)) runJob(import.meta.resolve("../data/data-sets.js"), writeRows, whole.file, rowCount, part);
    return { ...whole, file: part };
  }

  /** Runs `fair adapt`, with its twins going to the scratch file `out`. */
  adapt(data: DataSet, { out = "twins.csv", threads = THREADS, flags = [] as string[] } = {}): Run<string> {
    return runFair(
      "adapt",
      data.file,
      ...roleFlags(data),
      "--threads",
      `${threads}`,
      "--out",
      this.scratch(out),
      ...flags,
    );
  }

  /** The path of a model fitted to the data. */
  model(data: DataSet): string {
    const path = this.scratch(`${basename(data.file)}.fair`);
    if (!existsSync(path)) this.adapt(data, { flags: ["--save", path] });
    return path;
  }

  /** A job that times the yardstick once. */
  get yardstick(): () => PeerRun {
    try {
      return peerJob("ranger", this.data("census", 35_000).file);
    } catch (error) {
      if (!(error instanceof MissingData)) throw error;
      return () => absentPeer("the census is missing");
    }
  }
}
