import { expect, test } from "vitest";
import { fair, inScratchFolder, json, output, rowsOf } from "../../testing/workspace.js";

inScratchFolder();
const RUN = "transport people.csv --protected group --from b --to a --columns x,y --id id";
const meanY = (rows, parity) => rows.reduce((sum, row, i) => sum + (i % 2 === parity ? +row.y : 0), 0) / 200;

test.each(["sequential", "gaussian", "exact", "sinkhorn"])(
  "%s lands on the target, as does its model",
  async (method) => {
    expect((await json(`${RUN} --method ${method} --out t.csv --save t.fair`)).method).toBe(method);
    await output("apply t.fair people.csv --out applied.csv");
    const target = meanY(await rowsOf("people.csv"), 0);
    for (const name of ["t.csv", "applied.csv"])
      expect(Math.abs(meanY(await rowsOf(name), 1) - target)).toBeLessThan(0.1);
  },
);

test("an option of another method is refused", async () => {
  expect(await fair(`${RUN} --method exact --regularization 1`)).toMatchObject({ status: 2, out: "" });
});
