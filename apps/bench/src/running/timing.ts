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

/** Of three runs, the one with the median time. */
export function medianRun<Run extends Timed>(run: () => Run): Run {
  return medianOf([run(), run(), run()]);
}
