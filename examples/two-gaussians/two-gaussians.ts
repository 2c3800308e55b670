// One person, moved between two Gaussian groups in three ways, and what each way does to a model's score.
import { plotExplanation, plotTransport, type TransportPath } from "@fair/plot";
import { explainScore, gaussianMap, knotheRosenblattMap, transport, twoGaussians } from "@fair/transport";
import { file, printTable, save } from "../command-line.js";
import { readRows } from "../read-rows.js";

const simulation = twoGaussians({ sourceRows: 2000, targetRows: 4000 });
const { score } = simulation;
const rows = file === undefined ? simulation.rows : await readRows(file, [], ["s", "x1", "x2"]);
const [source, target] = [0, 1].map((group) => rows.filter(({ s }) => s === group).map(({ x1, x2 }) => [x1, x2]));
// The simulation's Gaussians are known. Those of a file are estimated from its points.
const [from, to] = file === undefined ? [simulation.source, simulation.target] : [source, target];

const person = { s: 0, x1: -2, x2: -1 };
const start = [person.x1, person.x2];
const x1First = knotheRosenblattMap(from, to).map(start);
const x2First = knotheRosenblattMap(from, to, { order: [1, 0] }).map(start);
const stops = {
  "x1, then x2": [[x1First[0], person.x2], x1First],
  "x2, then x1": [[person.x1, x2First[1]], x2First],
  "Optimal transport": [gaussianMap(from, to).map(start)],
};
const paths: TransportPath[] = Object.entries(stops).map(([label, moves]) => ({
  label,
  points: [
    { x: person.x1, y: person.x2, score: score(person) },
    // The group changes first, which alters the score and not the place.
    ...[start, ...moves].map(([x1, x2]) => ({ x: x1, y: x2, score: score({ s: 1, x1, x2 }) })),
  ],
}));

// The same move as "x1, then x2", learned from the rows with no assumption that they are Gaussian.
const roles = { protectedAttribute: "s", columns: ["x1", "x2"] };
const learned = await transport(rows, { ...roles, from: 0, to: 1 });
const [twin] = learned.model.transform([person]);
const { people } = await explainScore([person], [twin], { ...roles, score });

printTable({
  "As observed": paths[0].points[0],
  ...Object.fromEntries(paths.map(({ label, points }) => [label, points.at(-1)])),
  "x1, then x2, learned": { x: twin.x1, y: twin.x2, score: score(twin) },
});
const transported = learned.data.filter((_, row) => rows[row].s === 0);
await save("two-gaussians", {
  "transport.svg": plotTransport(
    { source, target, transported },
    { x: "x1", y: "x2", from: "0", to: "1", score: (x1, x2) => score({ s: 1, x1, x2 }), paths },
  ),
  "explanation.svg": plotExplanation(people[0]),
});
