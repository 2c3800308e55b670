// Populations whose adjusted gap is known. `gap` is what each person would get more in the baseline.
import { createRandom } from "@fair/core";

const logistic = (x) => 1 / (1 + Math.exp(-x));
const list = (count, draw) => Array.from({ length: count }, (_, i) => draw(i));
const person = (isOther, controls, inBaseline, gap) => ({
  group: isOther ? "other" : "base",
  ...controls,
  y: inBaseline - (isOther ? gap : 0),
  gap,
});

const few = (base, other) => (random) =>
  list(base + other, (i) => {
    const [x, job] = [random.normal() - 0.6 * (i >= base), random.below(4)];
    return person(i >= base, { x, job: `j${job}` }, 50 * Math.exp(0.2 * x - 0.1 * job + 0.3 * random.normal()), 3);
  });

/** Approval, which for the other group is 0.7 lower in log odds. */
const approval = (count, isOther) => (random) =>
  list(count, (i) => {
    const x = random.normal();
    const [own, odds] = [isOther(i, x, random), 2.2 + x];
    const y = Number(random.uniform() < logistic(odds - 0.7 * own));
    return { group: own ? "other" : "base", x, y, gap: logistic(odds) - logistic(odds - 0.7) };
  });

const WORLDS = {
  // Some jobs are wholly one group's. Pay is a product, and the gap is largest in the group's own jobs.
  "segregated jobs": (random) =>
    list(1500, () => {
      const job = random.below(30);
      const isOther = random.uniform() < (job < 2 ? 0 : job > 27 ? 1 : logistic((job - 15) / 4));
      const tenure = Math.max(0, 10 - 3 * isOther + 5 * random.normal());
      const usual = 90 * Math.exp(-0.03 * job + 0.1 * Math.sin(7 * job) + 0.03 * tenure - 0.0005 * tenure ** 2);
      return person(isOther, { job: `j${job}`, tenure }, usual * (1 + 0.08 * random.normal()), 0.002 * job * usual);
    }),
  "hundreds of levels": (random) => {
    const [jobs, sites] = [400, 60].map((count) => list(count, () => random.normal()));
    return list(2000, () => {
      const [job, site] = [random.below(400), random.below(60)];
      const lean = 1.5 * jobs[job] + sites[site];
      const controls = { job: `j${job}`, site: `s${site}` };
      return person(random.uniform() < logistic(lean), controls, 60 - 6 * lean + 4 * random.normal(), 2);
    });
  },
  // Neither department nor grade says much alone.
  "a scale for each department and grade": (random) => {
    const cells = list(150, () => random.normal());
    return list(1500, () => {
      const [department, grade] = [random.below(15), random.below(10)];
      const own = cells[10 * department + grade];
      const inBaseline = 40 + 3 * grade - 3 * own + 4 * random.normal();
      return person(random.uniform() < logistic(1.5 * own), { department: `d${department}`, grade }, inBaseline, 2);
    });
  },
  "curves and products": (random) =>
    list(1200, () => {
      const [x, z] = [random.normal(), random.normal()];
      const isOther = random.uniform() < logistic(0.6 * x * z + Math.sin(2 * z));
      return person(isOther, { x, z }, x * x + 2 * Math.sin(2 * z) + x * z + random.normal(), 1 + 0.5 * x);
    }),
  "15 people in the group": few(300, 15),
  "15 people in the baseline": few(15, 200),
  "yes or no": approval(1000, (_, x, random) => random.uniform() < logistic(-1 - x)),
  "yes or no, with 15 people": approval(315, (i) => i >= 300),
  "weights, and five rows a person": (random) =>
    list(200, (id) => {
      const [job, own, weight] = [random.below(20), 4 * random.normal(), Math.exp(0.7 * random.normal())];
      const isOther = random.uniform() < logistic((job - 10) / 6);
      return list(5, (year) =>
        person(isOther, { id, weight, job: `j${job}`, year }, 60 - job + year + own + random.normal(), 2),
      );
    }).flat(),
};

export const WORLD_NAMES = Object.keys(WORLDS);

/** One sample, and the options that go with it. */
export function drawWorld(name, seed) {
  const rows = WORLDS[name](createRandom(seed));
  const controls = Object.keys(rows[0]).filter((key) => !["group", "y", "gap", "id", "weight"].includes(key));
  const roles = { protectedAttribute: "group", baseline: "base", outcome: "y", controls };
  return { rows, options: { ...roles, ...("id" in rows[0] && { id: "id", weights: "weight" }) } };
}
