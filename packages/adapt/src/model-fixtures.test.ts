// Model files as users hold them. If a change fails here, mend the change: the fixtures stay as they are.
import { isFairError } from "@fair/core";
import { readModelFile, writeModelFile } from "@fair/core/internal";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { CASES } from "../testing/model-fixtures/cases.js";
import {
  answerOf,
  listFixtures,
  openFixture,
  readFixture,
  rowsFor,
  scoresOf,
} from "../testing/model-fixtures/fixtures.js";
import { monitorDrift } from "./index.js";

const RUNS = { seed: 1, numRuns: 100, unbiased: true };
const DAMAGES = [
  ...[undefined, null, Number.NaN, Infinity, -1, 0, 0.5, 2 ** 31 - 1, "text", "1", true, false],
  ...[[], [null], {}, new Float64Array(0), Int32Array.of(7, 7)],
];
const names = listFixtures();
const readJson = (file) => JSON.parse(readFixture(`${file}.json`));

/** Engines may differ in the last bits of exp and log, so numbers must agree to nine digits. */
function roughly(value) {
  if (typeof value === "number") return expect.closeTo(value, 9 - Math.log10(1 + Math.abs(value)));
  if (Array.isArray(value)) return value.map(roughly);
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, roughly(item)]));
}

/** Every place in a tree of saved data, with its path. Typed arrays count as their two ends. */
function* places(holder, path = "") {
  const keys = ArrayBuffer.isView(holder) ? [0, holder.length - 1].filter((i) => i in holder) : Object.keys(holder);
  for (const key of keys) {
    yield { holder, key, path: `${path}.${key}` };
    if (typeof holder[key] === "object" && holder[key] !== null) yield* places(holder[key], `${path}.${key}`);
  }
}

/** A field is picked before one of its places, or nearly every pick would be in a tree. */
function placesByField(content) {
  const fields = new Map();
  for (const place of places(content)) {
    const field = place.path.replace(/\d+/g, "");
    if (!fields.has(field)) fields.set(field, []);
    fields.get(field).push(place);
  }
  return [...fields.values()];
}

test("every case has a fixture", () => {
  expect(names.toSorted()).toEqual(Object.keys(CASES).sort());
});

test("the fixtures hold every variant of saved state", () => {
  const held = new Set();
  for (const name of names) {
    for (const { holder, key } of places(readModelFile(readFixture(`${name}.fair`)))) {
      held.add(key).add(typeof holder[key] === "string" && `${key}=${holder[key]}`);
    }
  }
  const variants = {
    name: "forest linear neighbors neural multinomial ml-random-forest",
    method: "sequential gaussian exact sinkhorn",
    kind: "continuous integer binary ordinal nominal tied corrected binned",
    rule: "rank least-change redraw",
    missing: "error drop keep learn",
    spurious: "keep remove",
    as: "number level missing equal",
    shape: "line level step bend table steps",
    activation: "tanh sigmoid relu elu",
  };
  const due = [
    ..."order learned correction probit tilted effects margins gower scales means partners".split(" "),
    ..."by knots leaves ceiling grid spikes anchor dependence constraints counts rankSpreads validities".split(" "),
    ..."reference notation bands blanks states bounds habit withExceptions ranges levelKeys scoring settings".split(
      " ",
    ),
    ...Object.entries(variants).flatMap(([key, values]) => values.split(" ").map((value) => `${key}=${value}`)),
  ];
  expect(due.filter((variant) => !held.has(variant))).toEqual([]);
});

test("a saved fair score gives its recorded scores", async () => {
  expect(await scoresOf("score-v3")).toEqual(roughly(readJson("scores-v3")));
});

test.each(["drift-v2", "drift-v3"])("the state %s gives its recorded counts and tests", (name) => {
  const { model, state, report } = readJson(name);
  const monitor = monitorDrift(readFixture(`${model}.fair`));
  monitor.merge(state);
  const { rows, checks } = JSON.parse(JSON.stringify(monitor.report()));
  expect(checks.length).toBeGreaterThan(9);
  expect({ rows, checks }).toEqual(roughly({ rows: report.rows, checks: report.checks }));
  expect(monitor.report().gaps).toMatchObject(report.gaps.map(({ before, after }) => roughly({ before, after })));
});

describe.each(names)("%s", (name) => {
  const [bytes, rowSets] = [readFixture(`${name}.fair`), rowsFor(name)];

  test("gives its recorded twins, also after saving it again", () => {
    const model = openFixture(name, bytes);
    for (const { rows, options, answer } of readJson(name)) {
      expect(Object.keys(answer.twins).length).toBeGreaterThan(1);
      for (const each of [model, openFixture(name, model.save())]) {
        expect(answerOf(each, rowSets[rows], options)).toEqual(roughly(answer));
      }
    }
  });

  test("holds no ID and no pass-through cell", () => {
    expect(bytes.toString("latin1")).not.toMatch(/person-|passes through|lone trade/);
  });

  test("malformed under a good checksum, it is refused or gives valid twins", () => {
    const content = readModelFile(bytes);
    const rows = rowSets.complete.slice(-8);
    const options = { unseen: "flag", adaptOutcome: !name.startsWith("transport") };
    const twinsOf = (file) => openFixture(name, file).transform(rows, options);
    const sound = twinsOf(bytes);
    const fields = placesByField(content);
    const { variables } = openFixture(name, bytes).summary;
    const noValues = new Map(variables.map((one) => [one.name, one.blanks && [null, ...(one.states ?? [])]]));

    const isHandled = (field, index, damage) => {
      const { holder, key, path } = fields[field][index % fields[field].length];
      const original = holder[key];
      holder[key] = ArrayBuffer.isView(holder) ? Number(damage) : damage;
      const file = writeModelFile(content);
      holder[key] = original;
      let twins = [];
      try {
        twins = twinsOf(file);
      } catch (error) {
        return expect(isFairError(error), `${path}: ${error.stack}`).toBe(true);
      }
      // Another number, or no value for an optional field, may be another valid model. Another type never is.
      const isOtherType = damage != null && typeof damage !== typeof original && !ArrayBuffer.isView(holder);
      if (isOtherType) expect(twins, path).toEqual(sound);
      const isValid = ([column, cell]) =>
        noValues.get(column)?.includes(cell) ||
        (typeof rows[0][column] === "number" ? Number.isFinite(cell) : cell != null);
      expect(twins.flatMap(Object.entries).every(isValid), path).toBe(true);
    };
    fc.assert(
      fc.property(
        fc.nat(fields.length - 1),
        fc.nat(),
        fc.constantFrom(...DAMAGES),
        (...picks) => void isHandled(...picks),
      ),
      RUNS,
    );
  });
});
