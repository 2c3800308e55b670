import { createRandom } from "@fair/core";
import { parseGraph } from "@fair/graph";

/** `draw` gets the noise of one person and returns their row for any group, so twins are known exactly. */
export function simulate(count, draw, { seed = 1, group = (e) => (e > 0 ? "other" : "base") } = {}) {
  const random = createRandom(seed);
  const rows = [];
  const twins = [];
  for (let id = 0; id < count; id++) {
    const e = Array.from({ length: 6 }, () => random.normal());
    const own = group(e[0], e);
    const a = own === "base" ? 0 : 1;
    rows.push({ id, group: own, ...draw(a, e, a, own) });
    twins.push({ id, group: "base", ...draw(0, e, a, "base") });
  }
  return { rows, twins };
}

export const roles = (graph) => ({ graph: parseGraph(graph), protectedAttribute: "group", baseline: "base", id: "id" });

export const chain = (a, e) => {
  const x = a + (1 + 0.3 * a) * e[1];
  return { x, y: 0.8 * x + 0.5 * a + 0.6 * e[2] };
};
export const chainRoles = { ...roles("group -> x -> y; group -> y"), outcome: "y" };

export const mean = (values) => values.reduce((sum, value) => sum + Number(value), 0) / values.length;
export const column = (rows, name) => rows.map((row) => row[name]);
/** The entries of `values` that belong to people who started outside the baseline. */
export const movedOf = (values, rows) => values.filter((_, i) => rows[i].group !== "base");
export const baseOf = (rows) => rows.filter((row) => row.group === "base");

export function twinError(adapted, { rows, twins }, name) {
  const squares = adapted.map((row, i) => (row[name] - twins[i][name]) ** 2);
  return Math.sqrt(mean(movedOf(squares, rows)));
}

export function correlation(rows, first, second) {
  const [a, b] = [first, second].map((name) => {
    const center = mean(column(rows, name));
    return rows.map((row) => row[name] - center);
  });
  const dot = (u, v) => mean(u.map((value, i) => value * v[i]));
  return dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
}

/** The least that a learner can be: least squares on its first parent, with smooth logistic noise. */
export const minimalLearner = {
  name: "minimal",
  fit({ x, y }) {
    const input = (features) => features.columns[0]?.values ?? new Float64Array(features.rowCount);
    const t = input(x);
    const [tMean, yMean] = [mean(t), mean(y)];
    const slope = mean(t.map((v, i) => (v - tMean) * (y[i] - yMean))) / mean(t.map((v) => (v - tMean) ** 2)) || 0;
    const center = (v) => yMean + slope * (v - tMean);
    const scale = Math.sqrt(3 * mean(y.map((v, i) => (v - center(t[i])) ** 2))) / Math.PI;
    return { quantile: (at, u) => u.map((p, i) => center(input(at)[i]) + scale * Math.log(p / (1 - p))) };
  },
};
