import type { GraphLayout } from "@fair/plot";
import { type Edge, hasEdge } from "../../setup/choices.ts";

export type Line = GraphLayout["edges"][number];

/** A variable, or the edges that one line of the drawing stands for. */
export type Selection = { variable: string } | { edges: Edge[]; kind: Line["kind"] };

export function edgesOf({ from, to }: Line): Edge[] {
  return from.flatMap((cause) => to.map((effect): Edge => [cause, effect]));
}

/** Whether a line is part of what is selected. */
export function isInvolved(line: Line, selection: Selection): boolean {
  if ("variable" in selection) return [...line.from, ...line.to].includes(selection.variable);
  return line.kind === selection.kind && edgesOf(line).some((edge) => hasEdge(selection.edges, edge));
}

export function describeLine({ from, to, kind }: Line): string {
  const [start, end] = [from.join(", "), to.join(", ")];
  if (kind === "bidirected") return `Hidden cause of ${start} and ${end}`;
  if (kind === "suggested") return `Suggested link of ${start} and ${end}`;
  return `${kind === "fair" ? "Fair arrow" : "Arrow"} from ${start} to ${end}`;
}
