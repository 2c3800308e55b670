// What each step towards full twins costs in accuracy, and buys in fairness.
import { evaluate } from "@fair/adapt";
import { plotFrontier } from "@fair/plot";
import { multinomial } from "@fair/quantile";
import { replicates, save } from "../command-line.js";
import { classifier } from "./classifier.js";
import { written } from "./print-evaluation.js";
import { study, training } from "./study.js";

const strengths = [0, 0.25, 0.5, 0.75, 1];
const evaluation = await evaluate(training, { ...study, ...classifier(multinomial()), strengths, replicates });
const rows = (evaluation.frontier ?? []).map(({ strength, metrics: { overall, disparities } }) => [
  `strength ${strength}`,
  { gap: written(disparities.demographicParityDifference), accuracy: written(overall.accuracy) },
]);
console.table(Object.fromEntries(rows));
await save("compas", { "frontier.svg": plotFrontier(evaluation) });
