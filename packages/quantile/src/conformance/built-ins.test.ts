import { describe, test } from "vitest";
import { forest, linear, multinomial, neighbors } from "../index.js";
import { mlRandomForest } from "../ml-random-forest/index.js";
import { neural } from "../neural/index.js";
import { conformanceChecks } from "./index.js";

describe.each([forest(), linear(), neighbors(), neural(), mlRandomForest({ trees: 10, sampleSize: 150 })])(
  "$name",
  (learner) => {
    for (const { name, run } of conformanceChecks(learner)) test(name, run);
  },
);

// A classifier: on the other checks' continuous target it has one class per row, and is not calibrated.
describe("multinomial", () => {
  const applicable = ["supports.classes", "degenerate data"];
  test.each(conformanceChecks(multinomial()).filter(({ name }) => applicable.includes(name)))("$name", ({ run }) =>
    run(),
  );
});
