// How far fair predictions depend on the training sample, and on the random draws that break ties.
import { evaluate } from "@fair/adapt";
import type { StabilityMetrics } from "@fair/metrics";
import { plotSpread, plotStability } from "@fair/plot";
import { forest } from "@fair/quantile";
import { printTable, replicates, save } from "../command-line.js";
import { classifier } from "./classifier.js";
import { study, training } from "./study.js";

async function stabilityIn(mode: "sample" | "quantile"): Promise<StabilityMetrics> {
  const { stability } = await evaluate(training, {
    ...study,
    ...classifier(forest({ smooth: false })),
    trainOn: "original",
    mode,
    replicates: replicates ?? 50,
    // The article's intervals run from 5% to 95%.
    level: 0.9,
  });
  if (!stability) throw new Error("Stability needs at least 2 replicates.");
  return stability;
}

const sample = await stabilityIn("sample");
const quantile = await stabilityIn("quantile");
const modes = [
  { ...sample.overall, label: "Resampled rows" },
  { ...quantile.overall, label: "Random draws" },
];

printTable(
  Object.fromEntries(
    modes.map(({ label, jaccard, orderKept, inversions, intervalWidth }) => [
      label,
      {
        jaccard: jaccard.reduce((sum, { mean }) => sum + mean, 0) / jaccard.length,
        orderKept: orderKept.mean,
        inversions: inversions.mean,
        intervalWidth: intervalWidth.mean,
      },
    ]),
  ),
);
await save("compas", {
  "stability.svg": plotStability({ ...sample, groups: modes }),
  "three-people.svg": plotSpread(quantile, { rows: [0, 1, 2], threshold: 0.5 }),
  "everyone.svg": plotSpread(sample, { threshold: 0.5 }),
});
