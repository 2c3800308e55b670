import { createRandom } from "@fair/core";

/**
 * Women are one standard deviation lower in x, and lower again in y. `age` and `luck` say nothing of the group. `title`
 * gives it away, `status` gives a third of the women away, and each club a few of them.
 */
export function applicants(count, seed = 1) {
  const random = createRandom(seed);
  return Array.from({ length: count }, (_, id) => {
    const isWoman = random.uniform() < 0.5;
    const age = 20 + random.below(40);
    const x = 60 - 10 * Number(isWoman) + (age - 40) / 5 + 10 * random.normal();
    const club = random.below(isWoman ? 12 : 600);
    return {
      ...{ id, g: isWoman ? "f" : "m", age, x },
      y: Number(x - 5 * Number(isWoman) + 8 * random.normal() > 52),
      title: isWoman ? "Ms" : "Mr",
      status: isWoman && random.uniform() < 0.35 ? "Mrs" : "",
      ...Object.fromEntries(Array.from({ length: 8 }, (_, k) => [`club${k}`, Number(club === k)])),
      ...{ luck: random.uniform(), site: "abc"[random.below(3)], weight: 1 + random.below(3) },
    };
  });
}
