import { parseGraph } from "@fair/graph";
import { expect, test } from "vitest";
import { adapt } from "./index.js";

const rows = Array.from({ length: 120 }, (_, i) => ({ sex: i % 2 ? "female" : "diverse", pay: (i * 37) % 101 }));
const options = { graph: parseGraph("sex -> pay"), protectedAttribute: "sex", threads: 1 } as const;
const listsTheGroupsAndStops = /"male".*"diverse", "female"\.$/;

test("an unknown baseline is not pointed to another group", async () => {
  await expect(adapt(rows, { ...options, baseline: "male" })).rejects.toThrow(listsTheGroupsAndStops);
});

test("nor is a new row of an unknown group", async () => {
  const { model } = await adapt(rows, { ...options, baseline: "female" });
  expect(() => model.transform([{ sex: "male", pay: 3 }])).toThrow(listsTheGroupsAndStops);
});
