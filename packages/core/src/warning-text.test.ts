import { expect, test } from "vitest";
import { warningTexts } from "./warning-text.js";

const texts = (...messages) => warningTexts(messages.map((message) => ({ message })));

test("warnings with one remedy become one, which keeps every finding", () => {
  expect(
    texts(
      '"a" has 3 rows. That is few. Merge groups.',
      "No ID. Name one.",
      '"b" has 4.5 rows. That is few. Merge groups.',
    ),
  ).toEqual(['"a" has 3 rows. "b" has 4.5 rows. That is few. Merge groups.', "No ID. Name one."]);
});

test("a sentence that only some share stays with each of them", () => {
  expect(texts("A. Odd. Check.", "B. Check.", "C. Odd. Check.")).toEqual(["A. Odd. B. C. Odd. Check."]);
});

test("a repeated warning is given once", () => {
  expect(texts("No ID. Name one.", "No ID. Name one.", "Other.")).toEqual(["No ID. Name one.", "Other."]);
});
