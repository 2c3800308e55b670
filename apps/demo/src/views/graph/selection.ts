import type { GraphLayout } from "@fair/plot";
import { type Edge, hasEdge } from "../../setup/choices.ts";

export type Line = GraphLayout["edges"][number];

/** What a line stands for, apart from where it runs. */
export type Link = Pick<Line, "from" | "to" | "kind">;

/** A variable, or the lines that were pressed: several where they lie on each other. */
export type Selection = { variable: string } | { lines: Link[] };

export function edgesOf({ from, to }: Link): Edge[] {
  return from.flatMap((cause) => to.map((effect): Edge => [cause, effect]));
}

/** Whether a line is part of what is selected. */
export function isInvolved(line: Line, selection: Selection): boolean {
  if ("variable" in selection) return [...line.from, ...line.to].includes(selection.variable);
  const edges = selection.lines.filter(({ kind }) => kind === line.kind).flatMap(edgesOf);
  return edgesOf(line).some((edge) => hasEdge(edges, edge));
}

export function describeLine({ from, to, kind }: Link): string {
  const [start, end] = [from.join(", "), to.join(", ")];
  if (kind === "bidirected") return `Hidden cause of ${start} and ${end}`;
  if (kind === "suggested") return `Suggested link of ${start} and ${end}`;
  return `${kind === "fair" ? "Fair arrow" : "Arrow"} from ${start} to ${end}`;
}
