import { type AdjustedGap, adjustedGap, type GapSummary } from "@fair/adapt";
import { createGraph } from "@fair/graph";
import { encodeTable } from "@fair/io";
import type { GapQuestion } from "../setup/gap-question.ts";
import { readSource } from "./open.ts";
import type { OnProgress } from "./progress.ts";

export type ReviewFile = "people" | "gapReport";

async function compare(
  { source, graph, ...roles }: GapQuestion,
  people: boolean,
  onProgress?: OnProgress,
): Promise<AdjustedGap> {
  const { table } = await readSource(source);
  return adjustedGap(table, {
    ...roles,
    graph: graph && createGraph(graph),
    people,
    onProgress: (progress) => onProgress?.(progress),
  });
}

export async function measureGap(question: GapQuestion): Promise<GapSummary> {
  return (await compare(question, false)).summary;
}

/** Each person's expected value takes a model of its own, so it is worked out only for a download. */
export async function makeReviewFile(
  question: GapQuestion,
  kind: ReviewFile,
  withPeople: boolean,
  onProgress: OnProgress,
): Promise<Blob> {
  const { summary, people } = await compare(question, withPeople, onProgress);
  if (kind === "people" && people) return new Blob([(await encodeTable(people)).bytes], { type: "text/csv" });
  const { renderGapReport } = await import("@fair/plot");
  return new Blob([renderGapReport({ summary })], { type: "text/html" });
}
