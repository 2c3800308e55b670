import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

/** What a script in `peers/` prints. When the peer cannot run, the numbers are NaN. */
export interface PeerRun {
  /** The peer's name and version, or why it did not run. */
  readonly version: string;
  /** The time of the call alone, without starting up or reading. */
  readonly seconds: number;
  /** What the call minimises. */
  readonly loss: number;
}

const PEERS = {
  ranger: { programs: ["Rscript"], script: "ranger.R", probe: ["-e", "library(ranger)"] },
  quantreg: { programs: ["Rscript"], script: "quantreg.R", probe: ["-e", "library(quantreg)"] },
  // Debian installs POT for the system's Python, which need not be the first on the path.
  POT: { programs: ["python3", "/usr/bin/python3"], script: "emd.py", probe: ["-c", "import ot"] },
  LightGBM: {
    programs: ["python3"],
    script: "lightgbm_quantiles.py",
    probe: ["-c", "import lightgbm, pandas, sklearn"],
  },
};

export function absentPeer(reason: string): PeerRun {
  return { version: `not run, since ${reason}`, seconds: Number.NaN, loss: Number.NaN };
}

/** The program that can run a peer, if there is one. */
export function findPeer(name: keyof typeof PEERS): string | undefined {
  const { programs, probe } = PEERS[name];
  return programs.find((one) => spawnSync(one, probe).status === 0);
}

/** A job that runs a peer once. */
export function peerJob(name: keyof typeof PEERS, ...args: (string | number)[]): () => PeerRun {
  const { programs, script } = PEERS[name];
  const program = findPeer(name);
  if (!program) return () => absentPeer(`${programs[0]} with ${name} is not installed`);
  const path = fileURLToPath(new URL(`../../peers/${script}`, import.meta.url));
  return () => {
    const { status, stdout, stderr } = spawnSync(program, [path, ...args.map(String)], { encoding: "utf8" });
    if (status !== 0) throw new Error(`${script} failed:\n${stderr}`);
    return JSON.parse(stdout);
  };
}
