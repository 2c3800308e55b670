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

test("data and tiers give a graph to edit, which passes its check and adapts", async () => {
  const tiers = "--tiers 'group; job,x; y'";
  const { out, err } = await fair(`graph people.csv ${tiers} --id id --forbidden-edge job->y --required-edge job<->x`);
  expect(out).toMatch(/^dag \{\n {2}group \[tier=1\]\n {2}job \[tier=2\].*job <-> x\n\}\n$/s);
  expect(out.match(/\w+ -> \w+/g)).toEqual(["group -> job", "group -> x", "group -> y", "x -> y"]);
  expect(err).toMatch(/x -> y +0\.9\d\d +100%/);
  const { edges } = await json(`graph people.csv ${tiers} --out learned.dag`);
  expect(edges).toContainEqual(expect.objectContaining({ from: "x", to: "y", stability: 1 }));
  expect((await json("graph learned.dag people.csv")).check.missingEdges).toEqual([]);
  await output("adapt people.csv --graph learned.dag --protected group --baseline a --out twins.csv");
});

test("tiers stand for a graph, however they are written", async () => {
  write("tiers.dag", 'group -> {"a;b" x y}; {"a;b" x} -> y; "a;b" <-> x');
  write("list.json", JSON.stringify({ tiers: ["group", ["a;b", "x"], ["y"]] }));
  write("text.json", JSON.stringify({ graph: "people.dag" }));
  const { graph } = await json("graph tiers.dag");
  for (const flags of [
    `--tiers ' group ;"a;b", x; y; '`,
    "--config list.json",
    `--config text.json --tiers 'group;x,"a;b";y'`,
  ]) {
    expect((await json(`graph ${flags}`)).graph).toEqual(graph);
  }
  const roles = "people.csv --tiers 'group; job,x; y' --protected group";
  const { variables } = await json(`adapt ${roles} --baseline a --resolving job --out twins.csv`);
  expect(variables.map(({ name, role }) => `${name} ${role}`)).toEqual([
    "group protected",
    "x adapted",
    "job resolving",
    "y adapted",
  ]);
  await output(`transport ${roles} --from b --to a --out moved.csv`);
  await output(`twins ${roles} --baseline a`);
});

test.each([
  ["graph people.dag --required-edge x->y", "--required-edge needs --tiers"],
  ["graph --tiers x;y --forbidden-edge x->y", "--forbidden-edge needs DATA"],
  ["graph --graph people.dag --tiers x;y", "--graph or --tiers, not both"],
  ["graph people.csv --tiers x,,y", "Cannot read the list"],
  ["graph people.csv --tiers ;", "--tiers"],
  ["graph people.csv --tiers x;yy", 'Did you mean "y"'],
  ["graph --tiers group;job,x --protected group --fair-edge group->x", "share a tier"],
])("%s is refused", async (line, message) => {
  expect(await fair(line)).toMatchObject({ status: 2, err: expect.stringContaining(message) });
});

test("with an ID, a person's repeated rows are tested once", async () => {
  const [header, ...rows] = read("people.csv").trimEnd().split("\n");
  write("panel.csv", [header, ...rows, ...rows, ...rows].join("\n"));
  expect((await json("graph people.dag panel.csv --id id")).check).toEqual(
    (await json("graph people.dag people.csv")).check,
  );
});

test("blanks, common words and declared codes among numbers are tested alike, and need no --missing", async () => {
  const [header, ...rows] = read("people.csv").trimEnd().split("\n");
  const x = header.split(",").indexOf("x");
  const checkWith = async (token, flags = "") => {
    const cells = rows.map((row, i) => (i % 10 ? row : row.split(",").with(x, token).join()));
    write("gaps.csv", [header, ...cells].join("\n"));
    return (await json(`graph people.dag gaps.csv ${flags}`)).check;
  };
  const check = await checkWith("");
  expect(check.tests.length).toBeGreaterThan(0);
  expect(await checkWith("Exempt")).toEqual(check);
  expect(await checkWith("-999")).toEqual(check);
  expect(await checkWith("42", "--na x=42")).toEqual(check);
});
