// Everything that touches rows runs here. Each part loads when it is first asked for.
import { expose } from "comlink";
import { APPLYING, FITTING, type NextSteps, OPENING, withNextStep } from "./next-step.ts";

type Task = (...parameters: never[]) => unknown;

function lazily<Run extends Task>(
  load: () => Promise<Run>,
  steps: NextSteps = FITTING,
): (...parameters: Parameters<Run>) => Promise<Awaited<ReturnType<Run>>> {
  return async (...parameters): Promise<Awaited<ReturnType<Run>>> => {
    try {
      return (await (
        await load()
      )(...parameters)) as Awaited<ReturnType<Run>>;
    } catch (error) {
      throw new Error(withNextStep(error, steps));
    }
  };
}

const tasks = {
  openFile: lazily(async () => (await import("./open.ts")).openFile, OPENING),
  openExample: lazily(async () => (await import("./open.ts")).openExample),
  rehearse: lazily(async () => (await import("./rehearse.ts")).rehearse),
  suggestEdges: lazily(async () => (await import("./suggest-edges.ts")).suggestEdges),
  suggestGraph: lazily(async () => (await import("./suggest-edges.ts")).suggestGraph),
  measureGap: lazily(async () => (await import("./gap.ts")).measureGap),
  makeReviewFile: lazily(async () => (await import("./gap.ts")).makeReviewFile),
  judge: lazily(async () => (await import("./judge.ts")).judge),
  adapt: lazily(async () => (await import("./fit.ts")).adaptRows),
  // These ask about the adaptation that this worker made.
  findTwins: lazily(async () => (await import("./fit.ts")).findTwins),
  findTwin: lazily(async () => (await import("./fit.ts")).findTwin),
  adaptNewRows: lazily(async () => (await import("./files.ts")).adaptNewRows, APPLYING),
  findEscapedColumns: lazily(async () => (await import("./files.ts")).findEscapedColumns),
  makeFile: lazily(async () => (await import("./files.ts")).makeFile),
  draw: lazily(async () => (await import("./figures.ts")).draw),
};

export type Tasks = typeof tasks;

expose(tasks);
