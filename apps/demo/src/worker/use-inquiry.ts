import { useEffect, useEffectEvent } from "react";
import type { Source } from "../data/dataset.ts";
import { type RemoteTasks, useJob } from "./use-job.ts";

interface Inquiry<Answer> {
  /** The answer to the question as it stands. */
  readonly answer?: Answer;
  readonly problem?: string;
  /** The last answer about this file, which may be to an earlier question. */
  readonly latest?: Answer;
}

const PAUSE_MS = 350;

/** Asks a worker about a file whenever the question has changed and editing pauses. */
export function useInquiry<Question extends { readonly source: Source }, Answer>(
  question: Question | undefined,
  ask: (worker: RemoteTasks, question: Question) => Promise<Answer>,
): Inquiry<Answer> {
  const { start, cancel, result, problem } = useJob<{ file: File; text: string; answer?: Answer; refusal?: string }>();
  const [file, text] = [question?.source.file, JSON.stringify(question)];
  const isAnswered = result?.file === file && result?.text === text;
  const begin = useEffectEvent((file: File, text: string): void =>
    start((worker) =>
      ask(worker, question as Question).then(
        (answer) => ({ file, text, answer }),
        (error: Error) => ({ file, text, refusal: error.message }),
      ),
    ),
  );
  useEffect(() => {
    if (!file || isAnswered) return;
    const timer = setTimeout(() => begin(file, text), PAUSE_MS);
    return () => {
      clearTimeout(timer);
      cancel();
    };
  }, [file, text, isAnswered, cancel]);
  const latest = result?.file === file ? result?.answer : undefined;
  return isAnswered ? { answer: latest, problem: result?.refusal, latest } : { problem, latest };
}
