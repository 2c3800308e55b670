// Random causal models within tiers, of mixed kinds, whose edges are known and come with their strengths.
import { createRandom } from "@fair/core";

const KINDS = ["normal", "skewed", "binary", "count", "ordinal", "nominal", "spiked"];
const SHAPES = [(x) => x, (x) => x, (x) => 1.6 * Math.tanh(x), (x) => 1.6 * Math.abs(x)];

function standardized(values) {
  const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
  const deviation = Math.sqrt(values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / values.length);
  return values.map((value) => (value - mean) / deviation);
}

/** A variable as it is recorded, and as its effects feel it. They feel only what is recorded. */
function record(kind, latent, random) {
  const same = (cells) => ({ cells, felt: standardized(cells) });
  if (kind === "normal") return same(latent);
  if (kind === "skewed") return { cells: latent.map((z) => Math.exp(z)), felt: latent };
  if (kind === "binary") return same(latent.map((z) => Number(z > 0.4)));
  if (kind === "count") return same(latent.map((z) => Math.floor(Math.exp(0.6 * z + 0.7))));
  if (kind === "ordinal") return same(latent.map((z) => Math.max(1, Math.min(5, Math.round(3 + z)))));
  if (kind === "spiked") return same(latent.map((z) => Math.max(0, z + 0.5)));
  const codes = latent.map((z) => (z > 0.6 ? 0 : z < -0.6 ? 1 : 2 + random.below(2)));
  return {
    cells: codes.map((code) => "cadb"[code]),
    felt: standardized(codes.map((code) => [1, -1, 0.5, -0.5][code])),
  };
}

/**
 * Each variable has up to three causes in earlier tiers, and may share a hidden cause with the one before it in its own.
 * `edges` are written "a -> b" and "a <-> b". A third of the columns have the share `blanks` of their cells left blank.
 */
export function tieredModel(size, rowCount, seed, { blanks = 0, slopes = [0.25, 0.7] } = {}) {
  const random = createRandom(seed);
  const noise = () => Array.from({ length: rowCount }, () => random.normal());
  const names = Array.from({ length: size }, (_, i) => `v${String((7 * i + 3) % 23).padStart(2, "0")}`);
  const [tiers, edges, felt, columns] = [[], [], {}, {}];
  while (tiers.flat().length < size) {
    const earlier = tiers.flat();
    const tier = names.slice(earlier.length, earlier.length + 2 + random.below(Math.ceil(size / 6)));
    let hidden = null;
    for (const [place, name] of tier.entries()) {
      let sum = noise();
      const add = (values, slope) => {
        sum = sum.map((value, row) => value + slope * values[row]);
      };
      if (hidden) add(hidden, 0.8);
      hidden = place + 1 < tier.length && random.uniform() < 0.35 ? noise() : null;
      if (hidden) {
        add(hidden, 0.8);
        edges.push([name, tier[place + 1]].sort().join(" <-> "));
      }
      const drawn = Array.from({ length: earlier.length && 1 + random.below(3) }, () => random.below(earlier.length));
      for (const cause of new Set(drawn.map((index) => earlier[index]))) {
        const shape = new Set(felt[cause]).size > 5 ? SHAPES[random.below(SHAPES.length)] : SHAPES[0];
        const slope = slopes[0] + (slopes[1] - slopes[0]) * random.uniform();
        add(standardized(felt[cause].map(shape)), random.below(2) ? slope : -slope);
        edges.push(`${cause} -> ${name}`);
      }
      const made = record(KINDS[random.below(KINDS.length)], standardized(sum), random);
      const share = random.below(3) === 0 ? blanks : 0;
      felt[name] = made.felt;
      columns[name] = made.cells.map((cell) => (random.uniform() < share ? null : cell));
    }
    tiers.push(tier);
  }
  return { columns, tiers, edges };
}

export const written = ({ from, to, kind }) => `${from} ${kind === "directed" ? "->" : "<->"} ${to}`;

/** Counts of a learned graph's edges against a model's. */
export function recovery({ tiers, edges }, learned) {
  const size = tiers.flat().length;
  const found = learned.edges.map(written).filter((edge) => edges.includes(edge)).length;
  return {
    present: edges.length,
    found,
    absent: (size * (size - 1)) / 2 - edges.length,
    spare: learned.edges.length - found,
  };
}
