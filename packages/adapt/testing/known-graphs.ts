// Simulated populations whose graphs are right, each with something that makes naive tests raise false alarms.
import { createRandom } from "@fair/core";
import { parseGraph } from "@fair/graph";

const logistic = (value) => 1 / (1 + Math.exp(-value));
const heavy = (noise) => noise * Math.exp(0.15 * noise * noise);

function poisson(random, rate) {
  let count = 0;
  for (let product = random.uniform(); product > Math.exp(-rate); product *= random.uniform()) count++;
  return count;
}

/** A weight rides along in the column `w`. */
export const knownGraphs = {
  linear: {
    edges: "a -> x -> {y z}; c -> {x y}",
    draw(r) {
      const [a, c] = [r.below(2), r.normal()];
      const x = a + 0.7 * c + r.normal();
      return { a, c, x, y: x - c + r.normal(), z: x + r.normal() };
    },
  },
  curved: {
    edges: "{u v} -> {x y}; x -> z",
    draw(r) {
      const [u, v] = [r.normal(), r.normal()];
      const x = Math.sin(2 * u) + u * v + 0.5 * r.normal();
      return { u, v, x, y: u * u + Math.tanh(u + v) + u * v + 0.5 * r.normal(), z: Math.abs(x) + 0.5 * r.normal() };
    },
  },
  heteroscedastic: {
    edges: "u -> {x y}; {u x} -> z",
    draw(r) {
      const u = r.normal();
      const x = u + Math.exp(0.6 * u) * r.normal();
      const y = Math.exp(0.6 * u) * heavy(r.normal());
      return { u, x, y, z: Math.exp(0.3 * u + (0.3 + logistic(x)) * r.normal()) };
    },
  },
  mixed: {
    edges: "{region age} -> {job children}; {job age} -> owner; children -> spend",
    draw(r) {
      const [place, age] = [r.below(4), 20 + r.below(45)];
      const trade = Math.floor(12 * logistic(0.5 * place + (age - 55) / 20 + r.normal()));
      const children = poisson(r, (0.5 + 0.4 * place) * Math.exp(-(((age - 40) / 15) ** 2)));
      const owner = r.uniform() < logistic((trade % 3) - 1 + (age - 40) / 10);
      const spend = Math.max(0, children - 0.5 + r.normal());
      return { region: `r${place}`, age, job: `j${trade}`, children, owner, spend };
    },
  },
  confounded: {
    edges: "a -> x -> y -> z; a <-> c; x <-> z",
    draw(r) {
      const [first, second] = [r.normal(), r.normal()];
      const a = first + r.normal() > 0 ? "yes" : "no";
      const x = (a === "yes") + second + r.normal();
      const y = Math.tanh(x) + 0.5 * r.normal();
      return { a, c: first + r.normal(), x, y, z: y + second + r.normal() };
    },
  },
  // Selection on both x and y links them in the sample. The weights undo it.
  weighted: {
    edges: "u -> {x y}; y -> z",
    weights: "w",
    draw(r) {
      for (;;) {
        const u = r.normal();
        const [x, y] = [u + r.normal(), u + r.normal()];
        const chance = 0.15 + 0.85 * logistic(2 * (x - u) * (y - u));
        if (r.uniform() < chance) return { u, x, y, z: y + r.normal(), w: 1 / chance };
      }
    },
  },
};

export function sampleGraph(name, count, seed) {
  const { edges, weights, draw } = knownGraphs[name];
  const random = createRandom(seed);
  return { rows: Array.from({ length: count }, () => draw(random)), options: { graph: parseGraph(edges), weights } };
}
