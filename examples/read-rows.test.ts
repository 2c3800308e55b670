import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { readRows } from "./read-rows.js";

const wages = fileURLToPath(new URL("wages/wages.csv", import.meta.url));

test("a missing path, a missing column and text in place of a number are named", async () => {
  await expect(readRows(undefined, ["sex"], ["age"])).rejects.toThrow(/path of a file with columns sex, age/);
  await expect(readRows(wages, [], ["salary"])).rejects.toThrow(/Row 1 .* no value for "salary"/);
  await expect(readRows(wages, [], ["sex"])).rejects.toThrow(/Row 1 .* no number for "sex"/);
});
