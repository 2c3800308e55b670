// How differently would a model score Black law students, had they been White, and through which variables?
import { parseGraph } from "@fair/graph";
import { plotExplanation, plotGraph, plotTransport, type TransportPath } from "@fair/plot";
import { type Explanation, explainScore, type PersonPath, transport } from "@fair/transport";
import { file, printTable, save } from "../command-line.js";
import { readRows } from "../read-rows.js";

const rows = await readRows(file, ["race"], ["UGPA", "LSAT"]);
type Student = (typeof rows)[number];

/** The study's classifier. It sees race, so its unfairness has a direct part as well as indirect ones. */
function score({ race, UGPA, LSAT }: Student): number {
  const logOdds = -5.004967 + 0.499737 * UGPA + 0.059558 * LSAT + 1.228233 * Number(race === "White");
  return 1 / (1 + Math.exp(-logOdds));
}

const graph = parseGraph("race -> UGPA -> LSAT; race -> LSAT");
const roles = { graph, protectedAttribute: "race" };

async function explain(method: "sequential" | "exact" | "gaussian"): Promise<Explanation & { twins: Student[] }> {
  const { data: twins } = await transport(rows, { ...roles, method, from: "Black", to: "White" });
  return { twins, ...(await explainScore(rows, twins, { ...roles, score })) };
}
const sequential = await explain("sequential");
const exact = await explain("exact");
const gaussian = await explain("gaussian");

console.log("Mean change in the score of Black students, from themselves to their twins:");
printTable(
  Object.fromEntries(
    Object.entries({ sequential, exact, gaussian }).map(([method, { groups }]) => {
      const parts = groups[0].steps.map(({ variable, change }) => [variable, change]);
      return [method, { ...Object.fromEntries(parts), total: groups[0].total }];
    }),
  ),
);

// The student with the median score stands for the group.
const typical: PersonPath = sequential.people.toSorted((a, b) => a.before - b.before)[sequential.people.length >> 1];
const student = rows[typical.row];
const asWhite = { ...student, race: "White" };
const twin = sequential.twins[typical.row];
const path = (label: string, stops: Student[]): TransportPath => ({
  label,
  points: [student, asWhite, ...stops].map((stop) => ({ x: stop.UGPA, y: stop.LSAT, score: score(stop) })),
});
const clouds = {
  source: rows.filter(({ race }) => race === "Black"),
  target: rows.filter(({ race }) => race === "White"),
  transported: sequential.people.map(({ row }) => sequential.twins[row]),
};
await save("law-school", {
  "graph.svg": plotGraph(graph),
  "transport.svg": plotTransport(clouds, {
    x: "UGPA",
    y: "LSAT",
    from: "Black",
    to: "White",
    score: (UGPA, LSAT) => score({ race: "White", UGPA, LSAT }),
    paths: [path("Sequential", [{ ...asWhite, UGPA: twin.UGPA }, twin]), path("Exact", [exact.twins[typical.row]])],
  }),
  "group.svg": plotExplanation(sequential.groups[0]),
  "student.svg": plotExplanation(typical),
});
