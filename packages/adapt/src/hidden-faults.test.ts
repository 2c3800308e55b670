import { linear } from "@fair/quantile";
import { describe, expect, it } from "vitest";
import { chain, chainRoles, minimalLearner, roles, simulate } from "../testing/populations.js";
import { adapt, bootstrap, loadModel, transformStream } from "./index.js";

const codes = ({ summary }) => summary.warnings.map(({ code }) => code);
const { rows } = simulate(200, chain);

describe("warnings", () => {
  it("are the same from a bootstrap as from one fit, each said once", async () => {
    const grumbling = {
      ...minimalLearner,
      fit: (data) => ({ ...minimalLearner.fit(data), warnings: [{ code: "grumble", message: `${data.y[0]}` }] }),
    };
    const options = { ...roles("group -> x; y -> x"), outcome: "y", learner: grumbling };
    const once = await adapt(rows, options);
    expect(codes(once)).toEqual(expect.arrayContaining(["grumble", "outcome-unchanged", "outcome-needed"]));
    const repeated = codes(await bootstrap(rows, { ...options, replicates: 4 }));
    const aboutTheFit = (code) => !["few-replicates", "poor-overlap"].includes(code);
    expect(repeated.filter(aboutTheFit)).toEqual(codes(once).filter(aboutTheFit));
  });

  it("name a hidden confounder beside an unrelated resolving variable, and not for a fair edge", async () => {
    const more = simulate(200, (a, e) => ({ ...chain(a, e), r: a + e[3] })).rows;
    const options = { outcome: "y", spurious: "remove", learner: linear() };
    const frontDoor = { ...options, ...roles("group -> x -> y; group <-> y; group -> r"), resolving: ["r"] };
    expect(codes(await adapt(more, frontDoor))).toContain("hidden-confounder");
    const fair = { ...options, ...roles("group -> x -> y; group -> y"), fairEdges: ["group->y"] };
    expect(codes(await adapt(more, fair))).not.toContain("hidden-confounder");
  });
});

describe('missing: "drop"', () => {
  const blanked = ["base", "other"].map((group) => rows.findIndex((row) => row.group === group)).sort();

  it.each(["id", "w"])("drops a blank %s in every group", async (name) => {
    const data = rows.map((row, i) => ({ ...row, w: 1, ...(blanked.includes(i) && { [name]: null }) }));
    const fit = await adapt(data, { ...chainRoles, weights: "w", missing: "drop", learner: linear() });
    expect(fit.dropped).toEqual(blanked);
    if (name === "id") expect(fit.model.transformDetailed(data).dropped).toEqual(blanked);
  });
});

it("names the column at fault in a stream's error", async () => {
  const { model } = await adapt(rows, { ...chainRoles, learner: linear() });
  const stream = transformStream(model, [[{ ...rows[0], x: "many" }]]);
  await expect(stream.next()).rejects.toMatchObject({ code: "invalid-cell", details: { column: "x", rows: [0] } });
});

describe("an unsound fit", () => {
  it.each([
    ["cdf", (a, e) => ({ x: a + e[1] })],
    ["probabilities", (_, e) => ({ x: "abc"[Math.floor(Math.abs(e[1]) * 7) % 3] })],
  ])("is refused by name when its %s is not a number", async (method, draw) => {
    const learner = {
      name: "diverging",
      supports: { classes: true },
      fit: () => ({
        quantile: (_, u) => u,
        [method]: (x) => new Float64Array(x.rowCount * (method === "cdf" ? 1 : 3)).fill(Number.NaN),
      }),
    };
    await expect(adapt(simulate(100, draw).rows, { ...roles("group -> x"), learner })).rejects.toThrow(
      `The learner "diverging", on the variable "x", returned NaN from ${method}`,
    );
  });

  it("is not saved when its file would not open", async () => {
    const sound = linear();
    const forgetful = { ...sound, name: "forgetful", module: undefined, save: () => ({}) };
    const { model } = await adapt(rows, { ...chainRoles, learner: forgetful });
    expect(() => model.save()).toThrow(/"forgetful", on the variable "x", fitted a model that it cannot load again/);
    const saved = (await adapt(rows, { ...chainRoles, learner: sound })).model.save();
    expect(loadModel(saved).summary.outcome).toBe("y");
  });
});
