import { expect, test } from "vitest";
import { fair, inScratchFolder, json, output, read, write } from "../../../testing/workspace.js";

inScratchFolder();

test("a graph survives conversion through every format", async () => {
  await output("graph wages.dag --out g.dot");
  await output("graph g.dot --out g.json");
  expect(read("g.dot")).toMatch(/^digraph/);
  expect(JSON.parse(read("g.json")).bidirected).toHaveLength(4);
  expect(await output("graph g.json --format dagitty")).toBe(await output("graph wages.dag --format dagitty"));
});

test("a refusal exits with 2, names the path, and still draws it", async () => {
  write("bow.dag", "a -> m -> y; a <-> u <-> m");
  const { status, out, err } = await fair("graph bow.dag --protected a --figure g.svg --json");
  expect([status, JSON.parse(out).walk.path]).toEqual([2, ["a", "u", "m"]]);
  expect(err).toContain('"a" <-> "u" <-> "m"');
  expect(read("g.svg")).toMatch(/^<svg.*data-variable="u"/s);
});

test("data finds the edge that was left out, and none in the true graph", async () => {
  write("short.dag", "group -> { job x }; x -> y");
  const missing = async (args) => (await json(`graph ${args}`)).check.missingEdges.map(({ between }) => between);
  expect((await missing("short.dag people.csv"))[0]).toEqual(["group", "y"]);
  expect(await missing("people.csv --graph people.dag")).toEqual([]);
});

test("a name cannot move the cursor", async () => {
  write("escape.json", JSON.stringify({ directed: [["a\x9b2J", "b"]] }));
  const { out, err } = await fair("graph escape.json");
  expect(out + err).toContain("\\u009b2J");
  expect(out + err).not.toContain("\x9b");
});

test("it lists parents, open directions, adjustment sets and instruments, and keeps DAGitty's marks", async () => {
  write("fork.dag", 'x [exposure,pos="1,2"]; a -> {x b}; b -> y; x -> y');
  const text = await output("graph fork.dag --protected x --outcome y --independencies");
  expect(text).toMatch(/variable +caused by\n/);
  expect(text).toMatch(/leave open\n *a -> b\n *a -> x\n/);
  expect(text).toMatch(/one of these sets\n *a\n *b\n/);
  expect(await output("graph fork.dag --format dagitty")).toContain('x [exposure,pos="1,2"]');
  write("lottery.dag", "z -> x -> y; x <-> y");
  const { out } = await fair("graph lottery.dag --protected x --outcome y --independencies");
  expect(out).toMatch(/No set of variables.*\n *instrument +given\n *z\n/);
});

test("a collider that is marked adjusted leaves no valid set", async () => {
  write("adjusted.dag", "dag { c [adjusted] x -> y x -> c y -> c }");
  expect(await output("graph adjusted.dag --protected x --outcome y")).toContain(
    "No set of variables that holds those marked adjusted (c)",
  );
});
