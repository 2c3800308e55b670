import { expect, test } from "vitest";
import { refusal } from "../testing/refusal.js";
import { FairError, isFairError } from "./errors.js";
import { checkOptions, is } from "./options.js";

const rules = { outcome: is.required(is.text), trees: is.whole(1, 9), mode: is.either(is.oneOf("a", "b"), is.boolean) };
const check = (options) => () => checkOptions("grow", options, rules);

test("good options pass, and undefined means absent", () => {
  expect(check({ outcome: "y", trees: undefined, mode: false })).not.toThrow();
});

test.each([
  [{ outcome: "y", tres: 3 }, "unknown-option", /grow has no option "tres"\. Did you mean "trees"\?/],
  [{ outcome: "y", parallelism: 3 }, "unknown-option", /Its options are "outcome", "trees", "mode"/],
  [JSON.parse('{"outcome": "y", "__proto__": 1}'), "unknown-option", /__proto__/],
  [{}, "missing-option", /"outcome": text/],
  [{ outcome: "y", trees: 10 }, "invalid-option", /from 1 to 9, but is "10"/],
  [{ outcome: "y", trees: null }, "invalid-option", /"trees"/],
  [{ outcome: "y", mode: "c" }, "invalid-option", /one of "a", "b", or true or false/],
  [{ outcome: Object.create(null) }, "invalid-option", /"outcome"/],
  [{ outcome: Array(1e5).fill("long") }, "invalid-option", /^.{1,200}$/],
  [null, "invalid-option", /as an object/],
  [[], "invalid-option", /as an object/],
])("bad options are refused (%#)", (options, code, message) => {
  expect(check(options)).toThrow(refusal(code, message));
});

test.each([
  ["number", [0, -1.5], [Number.NaN, Number.POSITIVE_INFINITY, "1"]],
  ["positive", [1e-9], [0, -1]],
  ["fraction", [0.5], [0, 1]],
  ["seed", [0, -3, 2 ** 53 - 1], [0.5, 2 ** 53]],
  ["texts", [[], ["a"]], ["a", [1]]],
  ["label", ["", 0, false, 1n], [null, []]],
])("the rule %s", (name, good, bad) => {
  expect([...good, ...bad].filter(is[name].accepts)).toEqual(good);
});

test("errors are recognised by shape, and keep their cause apart from their details", () => {
  const error = new FairError("some-code", "Text.", { column: "x", cause: "why" });
  expect([error.details, error.cause]).toEqual([{ column: "x" }, "why"]);
  const candidates = [error, { name: "FairError", code: "x" }, Object.assign(new Error(), { code: "ENOENT" }), null];
  expect(candidates.map(isFairError)).toEqual([true, true, false, false]);
});
