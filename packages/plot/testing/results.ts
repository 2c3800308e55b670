// Results in the shapes that the other packages give, with numbers that can be checked on paper.
import type { ReportInput } from "../src/index.js";
import type { StabilityResult } from "../src/stability/results.js";

/** Men have 2 more years of school and 10 more pay than women, and adaptation takes both away. `name` renames all. */
export function payReport(name: (text: string) => string = (text) => text): Required<ReportInput> {
  const [sex, school, job, pay, female, male] = ["sex", "school", "job", "pay", "female", "male"].map(name);
  const person = (row: number, isMale: boolean): object => ({
    id: `person-${row}`,
    [sex]: isMale ? male : female,
    [school]: 10 + (row % 5) + 2 * Number(isMale),
    [job]: name(row % 4 < (isMale ? 3 : 1) ? "office" : "shop"),
    [pay]: 20.0625 + (row % 20) + 10 * Number(isMale),
  });
  const rows = Array.from({ length: 200 }, (_, row) => row);
  const part = (kind: "direct" | "indirect" | "spurious", variables: string[], value: number) =>
    ({ kind, variables, value, interval: [value - 1, value + 1] }) as const;
  return {
    title: name("title"),
    data: rows.map((row) => person(row, row >= 100)),
    adapted: rows.map((row) => person(row, false)),
    dropped: [],
    summary: {
      graph: {
        directed: [
          [sex, school],
          [sex, job],
          [sex, pay],
          [school, pay],
          [job, pay],
        ],
      },
      protectedAttribute: [sex],
      baseline: female,
      outcome: pay,
      id: "id",
      fairEdges: [],
      spurious: "keep",
      categories: "least-change",
      missing: "error",
      seed: 7,
      drawSeed: 7,
      variables: [
        { name: sex, role: "protected", kind: "nominal", levels: [female, male] },
        { name: school, role: "adapted", kind: "integer", learner: name("forest"), changed: 1 },
        { name: job, role: "adapted", kind: "nominal", levels: [name("office"), name("shop")], changed: 0.5 },
        { name: pay, role: "adapted", kind: "continuous", learner: name("linear"), changed: 1 },
      ],
      rows: { training: 200, test: 0, dropped: 0, outside: 0 },
      groups: [female, male].map((label) => ({ label, rows: 100 })),
      gaps: [{ group: male, before: -10, after: 0 }],
      warnings: [{ code: "example", message: name("A warning.") }],
    },
    decomposition: [
      {
        group: male,
        total: -10,
        parts: [part("direct", [pay], -7), part("indirect", [school], -4), part("spurious", [], 1)],
      },
    ],
    balance: [
      { variable: school, group: male, before: 0.4, after: 0.01, pValue: 0.9, balanced: true },
      { variable: pay, group: male, before: 0.5, after: 0.2, pValue: 0.0001, balanced: false },
    ],
    missingEdges: [{ between: [school, job], given: [sex], effect: 0.31, pValue: 0.002 }],
    fitQuality: [{ variable: pay, learner: name("linear"), loss: 2.25, coverage: 0.88, rankDistance: 0.04 }],
    stability: stability(male),
    twins: [
      {
        row: 103,
        id: name("person-103"),
        group: male,
        variables: [
          { name: job, observed: name("office"), twin: name("shop") },
          { name: pay, observed: 33.0625, twin: 23.0625, rank: 0.25 },
        ],
      },
    ],
  };
}

function stability(label: string): StabilityResult {
  const group = {
    label,
    jaccard: [0.25, 0.5, 0.75].map((threshold) => ({ threshold, mean: 1 - threshold / 2, sd: 0.05 })),
    orderKept: { values: [0.5, 0.75, 1] },
    inversions: { values: [0.1, 0.2] },
    intervalWidth: { values: [0.1, 0.1, 0.1, 0.1] },
  };
  const people = [0.7, 0.2, 0.48, 0.9].map(
    (median) => ({ median, interval: [median - 0.05, median + 0.05], range: [median - 0.1, median + 0.1] }) as const,
  );
  return { replicates: 20, level: 0.9, overall: group, groups: [group], people };
}
