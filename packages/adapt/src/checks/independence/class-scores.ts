// A variable with hundreds of classes is tested through one number per class, learned on other rows than the test's.
import { innerProduct } from "./adjustment.js";
import { remainderOf, type Sample, type Variable } from "./sample.js";

/** Rows' worth of pull towards 0, so that a rare class does not get an extreme score by chance. */
const SHRINKAGE = 5;
const ALTERNATIONS = 3;

function classMeans({ rows, weights }: Sample, { values }: Variable, aspect: Float64Array): Float64Array {
  const classes = values.reduce((most, code) => (code >= most ? code + 1 : most), 0);
  const sums = new Float64Array(classes);
  const totals = new Float64Array(classes).fill(SHRINKAGE);
  for (let i = 0; i < rows.length; i++) {
    sums[values[rows[i]]] += weights[i] * aspect[i];
    totals[values[rows[i]]] += weights[i];
  }
  return values.map((code) => sums[code] / totals[code]);
}

/** Scores each class by its mean in whichever aspect of the partner the classes explain best. */
export function scoreClasses(sample: Sample, classes: Variable, partner: Variable): Variable {
  let best: Float64Array = new Float64Array(classes.values.length);
  let most = 0;
  for (const { residuals: aspect } of remainderOf(sample, partner).aspects) {
    const means = classMeans(sample, classes, aspect);
    const fitted = aspect.map((_, i) => means[sample.rows[i]]);
    const share = innerProduct(fitted, aspect, sample.weights) / innerProduct(aspect, aspect, sample.weights);
    if (share > most) [best, most] = [means, share];
  }
  return { kind: "continuous", values: best };
}

/** Scores two such variables by each other in turn (Breiman and Friedman's alternating conditional expectations). */
export function scoreBoth(sample: Sample, x: Variable, y: Variable): [Variable, Variable] {
  let [xScores, yScores] = [x, y];
  for (let round = 0; round < ALTERNATIONS; round++) {
    xScores = scoreClasses(sample, x, yScores);
    yScores = scoreClasses(sample, y, xScores);
  }
  return [xScores, yScores];
}
