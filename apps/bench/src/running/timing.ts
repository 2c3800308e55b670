export interface Timed {
  readonly seconds: number;
}

export async function timed<Result>(work: () => Result | Promise<Result>): Promise<Timed & { result: Result }> {
  const start = performance.now();
  const result = await work();
  return { seconds: (performance.now() - start) / 1000, result };
}

export function medianOf<Run extends Timed>(runs: readonly Run[]): Run {
  return runs.toSorted((a, b) => a.seconds - b.seconds)[runs.length >> 1];
}

const ROUNDS = 3;

/** Runs the jobs in turn, round after round, so that a slow spell falls on all of them. Gives each job's median run. */
export function alternate<Runs extends Timed[]>(...jobs: { [Job in keyof Runs]: () => Runs[Job] }): Runs {
  const rounds = Array.from({ length: ROUNDS }, () => jobs.map((job) => job()));
  return jobs.map((_, job) => medianOf(rounds.map((round) => round[job]))) as Runs;
}
