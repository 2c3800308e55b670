import { createHash } from "node:crypto";
import type { AdaptSummary, Inspection } from "@fair/adapt";
import type { ColumnSchema } from "@fair/core";
import type { TransportSummary } from "@fair/transport";

/** One statement about a model. Two models are compared by section and name. */
export interface Fact {
  readonly section: string;
  readonly name: string;
  readonly value: string;
}

type Entry = readonly [name: string, value: string | number | undefined];

/** The fields of either kind of summary, most of which only one has. */
type Fields = Partial<Omit<AdaptSummary, "rows" | "variables"> & Omit<TransportSummary, "rows" | "variables">>;

function settingsOf(summary: Fields): Entry[] {
  return [
    ["protected", summary.protectedAttribute?.join(" & ")],
    ...Object.entries(summary.bands ?? {}).map(([name, cuts]): Entry => [`bands of ${name}`, cuts.join(", ")]),
    ...(["method", "from", "to", "baseline", "outcome", "id", "weights", "counts", "missing"] as const).map(
      (key): Entry => [key, summary[key]],
    ),
    // Files of format 1 leave out what was then the only choice.
    ["target", summary.method ? undefined : (summary.target ?? "baseline")],
    ["siblings", summary.method ? undefined : (summary.siblings ?? "graph")],
    ["strength", summary.strength ?? 1],
    ["spurious", summary.spurious],
    ["categories", summary.categories],
    ["seed", summary.seed],
    ["draw seed", summary.drawSeed],
  ];
}

function edgesOf({ graph, fairEdges = [] }: Fields): Entry[] {
  const isFair = (from: string, to: string): boolean => fairEdges.some(([a, b]) => a === from && b === to);
  return [
    ...(graph?.directed ?? []).map(([from, to]): Entry => [`${from} -> ${to}`, isFair(from, to) ? "fair" : "cause"]),
    ...(graph?.bidirected ?? []).map(([a, b]): Entry => [`${a} <-> ${b}`, "hidden common cause"]),
  ];
}

function columnEntry({ name, kind, levels }: ColumnSchema): Entry {
  return [name, levels ? `${kind}: ${levels.map((level) => JSON.stringify(level)).join(", ")}` : kind];
}

function rolesOf({ summary }: Inspection): Entry[] {
  return summary.variables.map((variable): Entry => {
    const role = "role" in variable ? variable.role : "moved";
    return [variable.name, variable.given?.length ? `${role}, given ${variable.given.join(", ")}` : role];
  });
}

function trainingOf({ rows }: Inspection["summary"], { groups = [], gaps = [] }: Fields): Entry[] {
  return [
    ...Object.entries(rows).map(([kind, count]): Entry => [`${kind} rows`, count]),
    ...groups.map(({ label, rows }): Entry => [`rows of ${label}`, rows]),
    ...gaps.map(({ group, level, before, after }): Entry => {
      const [from, to] = [before, after].map((gap) => Number(gap).toPrecision(4));
      return [`gap of ${group}${level === undefined ? "" : ` in ${level}`}`, `${from} before, ${to} after`];
    }),
  ];
}

export function factsOf(inspection: Inspection, bytes: Uint8Array): Fact[] {
  const { kind, formatVersion, hasReference, fairScore, inputs, outcomeInputs, learners } = inspection;
  const summary: Fields = inspection.summary;
  const sections: Record<string, Entry[]> = {
    File: [
      ["saved by", kind],
      ["format version", formatVersion],
      ["drift reference", hasReference ? "yes" : "no"],
      ["SHA-256", createHash("sha256").update(bytes).digest("hex")],
    ],
    Settings: settingsOf(summary),
    Graph: edgesOf(summary),
    Roles: rolesOf(inspection),
    "Input columns": [...inputs.map(columnEntry), ...(summary.id === undefined ? [] : [[summary.id, "ID"] as const])],
    "Further columns, to adapt the outcome": outcomeInputs.map(columnEntry),
    Rules: [
      ...(summary.rules ?? []).map(({ text }): Entry => [text, "rule"]),
      ...(summary.derived ?? []).map(({ text }): Entry => [text, "derived"]),
    ],
    Learners: learners.map(({ variable, name, version }) => {
      const form = inspection.summary.variables.find((one) => one.name === variable)?.form;
      return [variable, `${name}, version ${version}${form ? `: ${form}` : ""}`];
    }),
    "Fair score": [
      ["draws", fairScore?.draws],
      ["draw seed", fairScore?.drawSeed],
      ["strength", fairScore?.strength],
      ["columns", fairScore?.columns.join(", ")],
      ["knows its scorer", fairScore && (fairScore.knowsScorer ? "yes" : "no")],
    ],
    Training: trainingOf(inspection.summary, summary),
    "Warnings of the fit": inspection.summary.warnings.map(({ code, message }) => [code, message]),
  };
  return Object.entries(sections).flatMap(([section, entries]) =>
    entries.flatMap(([name, value]) => (value === undefined ? [] : [{ section, name, value: String(value) }])),
  );
}
