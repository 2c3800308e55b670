import { beforeAll, expect, test } from "vitest";
import { fair, inScratchFolder, output, write } from "../../testing/workspace.js";

inScratchFolder();

/** A learner of the groups' own quantiles, whose `quantile` has this modifier. */
const learnerModule = (modifier: string): string => `
  const modelOf = (sorted) => ({ sorted, quantile: ${modifier} (x, u) => u.map((p) => sorted[Math.floor(p * sorted.length)]) });
  export default { name: "sorted", fit: ({ y }) => modelOf(y.toSorted()), save: (model) => model.sorted, load: modelOf };`;

const FIT = "people.csv --order group,x,y --protected group --baseline a --outcome y";

beforeAll(async () => {
  write("now.mjs", learnerModule(""));
  write("later.mjs", learnerModule("async"));
  await output(`adapt ${FIT} --learner ./later.mjs --save sorted.fair`);
});

test.each([
  `adapt ${FIT}`,
  `twins ${FIT}`,
  "transport people.csv --protected group --from b --to a --columns x,y",
  "apply sorted.fair people.csv",
  "twins people.csv --model sorted.fair",
  "drift sorted.fair people.csv",
])("fair %s prints the same with a learner that answers with promises", async (command) => {
  const [now, later] = [await fair(`${command} --learner ./now.mjs`), await fair(`${command} --learner ./later.mjs`)];
  expect([later.status, later.out], later.err).toEqual([0, now.out]);
});
