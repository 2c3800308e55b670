import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { type Demo, numberIn, test } from "./demo.ts";
import { STAFF_GRAPH, staff, toCsv } from "./tables.ts";

/** Runs the page's TypeScript and its command, and compares what each writes with the page's own download. */
async function expectReproduced(demo: Demo, stem: string): Promise<string> {
  await demo.go("Take it away");
  await demo.download(/^Original data/);
  const twins = await demo.download(/^Adapted CSV/);
  await demo.write("twins.mts", await demo.code("the TypeScript"));
  const written: string[] = [];
  for (const script of ["tsx twins.mts", await demo.code("the adapt command")]) {
    await rm(join(demo.folder, `${stem}-twins.csv`));
    await demo.shell(script);
    written.push(await demo.read(`${stem}-twins.csv`));
  }
  expect(written[0]).toBe(twins);
  expect(written[1]).toBe(written[0]);
  return twins;
}

test("the TypeScript and the command reproduce the opening example", async ({ demo }) => {
  const wage = await demo.page
    .getByRole("row", { name: /^Meet 1 / })
    .locator(".twin")
    .first()
    .innerText();
  const twins = await expectReproduced(demo, "wages");
  const first = twins.split("\n")[1].split(",");
  expect(first.slice(0, 2)).toEqual(["1", "male"]);
  expect(Number(first.at(-1))).toBeCloseTo(Number(wage.replace("→", "")), 2);
  expect(await demo.download(/^Report/)).toMatch(/^<!doctype html>.*534 rows.*<svg/s);
});

for (const learner of ["forest", "linear", "neighbors", "neural"]) {
  test(`the ${learner} learner's code and model give the page's twins`, async ({ demo }) => {
    await demo.staff(300);
    await demo.field("Learner").selectOption(learner);
    await demo.field("Seed").fill("42");
    await demo.adapt();
    await expectReproduced(demo, "staff");

    const people = toCsv(
      staff(100, 2).map((row) => row.slice(0, -1)),
      ["id", "group", "skill", "grade"],
    );
    await demo.write("new.csv", people);
    await demo.download(/^Model/);
    await demo.field("Choose a file of new people").setInputFiles(join(demo.folder, "new.csv"));
    const twins = await demo.download("Download their twins");
    expect(twins).not.toBe(people.replaceAll(",b,", ",a,"));
    await rm(join(demo.folder, "new-twins.csv"));
    await demo.shell(await demo.code("the apply command"));
    expect(await demo.read("new-twins.csv")).toBe(twins);
  });
}

test("the code carries every choice that the page offers", async ({ demo }) => {
  const rows = staff(300).map(([id, group, skill, grade, pay], row) => {
    const site = (row % 2) + (row % 3);
    return [id, group, site, row === 7 ? "" : skill, grade, pay > 1 ? "sí" : "no"].join(";").replace(".", ",");
  });
  await demo.upload("all.csv", Buffer.from(["id;group;site;skill;grade;hired", ...rows].join("\n"), "latin1"));
  await demo.field("Encoding").selectOption("windows-1252");
  await demo.field("Kind of site").selectOption("nominal");
  await demo.field("Missing cells").selectOption("drop");
  await demo.describe(
    "site -> { group skill }; group -> { skill grade hired }; { skill grade } -> hired",
    "group",
    "a",
    "hired",
  );
  await demo.field("Favorable value").selectOption("sí");
  await demo.page.getByLabel("Also move background").check();
  await demo.field("Edit a variable").selectOption("grade");
  await demo.page.getByLabel("Resolving:").check();
  await demo.field("Edit a variable").selectOption("hired");
  await demo.field("The effect of group on hired is fair").check();
  await demo.adapt();
  await expectReproduced(demo, "all");
  const command = await demo.code("the adapt command");
  for (const flag of ["encoding", "kind", "missing", "positive", "spurious", "resolving", "fair-edge"]) {
    expect(command).toContain(`--${flag} `);
  }
});

test("names full of HTML, shell and quotes stay text in the page, the report and the code", async ({ demo, page }) => {
  const group = `<img src=x onerror="document.title='ran'">`;
  const skill = `it's $(touch ran) \`touch ran\` \${1} -> \\`;
  const grade = 'a, "b"=c </svg><b id="made">';
  const baseline = "--a';\x03 touch ran; '";
  const rows = staff(200).map(([id, own, ...rest]) => [id, own === "a" ? baseline : "<i>b</i>", ...rest, "=1+1"]);
  await demo.open("my 'data' $x.csv", toCsv(rows, ["id", group, skill, grade, "__proto__", "note"]));
  await demo.field(`Kind of ${grade}`).selectOption("ordinal");
  await demo.button("Move low earlier").click();
  await demo.button("Move middle earlier").click();
  await demo.go("Graph");
  await demo.field("Protected attribute").selectOption(group);
  await demo.field("Baseline").selectOption(baseline);
  await demo.field("Outcome").selectOption("__proto__");
  await demo.field("Edit a variable").selectOption("note");
  await demo.button("Remove note from the graph").click();
  await demo.button("Let each column affect all later ones").click();
  await demo.field("Edit a variable").selectOption(grade);
  await demo.field(`The effect of ${skill} on ${grade} is fair`).check();
  await demo.adapt();
  await demo.figuresDrawn();
  await expect(demo.region("Summary")).toContainText(group);

  const twins = await expectReproduced(demo, "my 'data' $x");
  expect(twins.split("\n")[1]).toMatch(/,'=1\+1$/);
  expect(await demo.code("the TypeScript")).toContain('levels: ["low", "middle", "high"]');
  expect(await demo.code("the adapt command")).not.toContain("\x03");
  expect(await readdir(demo.folder)).not.toContain("ran");
  const injected = "img[src=x], #made, main i";
  await expect(page.locator(injected)).toHaveCount(0);
  const report = await page.context().newPage();
  await report.setContent(await demo.download(/^Report/));
  await expect(report.locator("header")).toContainText(group);
  await expect(report.locator("img, #made")).toHaveCount(0);
});

test("a file of new people that lacks a column is refused by name", async ({ demo }) => {
  await demo.go("Take it away");
  const file = { name: "new.csv", mimeType: "text/csv", buffer: Buffer.from("id,sex\n1,female\n") };
  await demo.field("Choose a file of new people").setInputFiles(file);
  await expect(demo.alert).toContainText(/no column "age".*same columns/s);
});

test("new people can be dropped on their card, or be in another encoding, and the data stays", async ({
  demo,
  page,
}) => {
  await demo.staff();
  await demo.adapt();
  await demo.go("Take it away");
  const card = demo.region("Give new people their twins");
  await demo.drop(
    page.getByText("Choose a file of new people"),
    "new.csv",
    toCsv(staff(10, 2)),
    "give its people their twins",
  );
  await expect(card).toContainText("Adapted 10 rows of new.csv");
  const people = toCsv(
    staff(5, 2).map((row) => [...row, "José"]),
    ["id", "group", "skill", "grade", "pay", "name"],
  );
  await demo
    .field("Choose a file of new people")
    .setInputFiles({ name: "old.csv", mimeType: "text/csv", buffer: Buffer.from(people, "latin1") });
  await expect(demo.alert).toContainText("How the file is read");
  await card.getByLabel("Encoding").selectOption("windows-1252");
  expect(await demo.download("Download their twins")).toContain("José");
  expect(await demo.code("the apply command")).toContain("--encoding windows-1252");
  await expect(demo.region("Adapt")).toContainText("staff.csv");
});

test("says which rows the download lacks, where a person is in it, and which cells gain an apostrophe", async ({
  demo,
}) => {
  const rows = staff(100).map(([, group, skill, grade, pay], row) => [
    `-A${row}`,
    group,
    row === 4 ? "" : skill,
    grade,
    pay,
  ]);
  await demo.open("staff.csv", toCsv(rows, ["code", "group", "skill", "grade", "pay"]));
  await demo.field("Missing cells").selectOption("drop");
  await demo.describe(STAFF_GRAPH, "group", "a", "pay");
  await demo.adapt();
  await demo.field("Search people").fill("21");
  await demo.button("Meet 21").click();
  await expect(demo.region("Meet one person’s twin (row 21)")).toContainText("row 20 of the adapted CSV");
  await demo.go("Take it away");
  await expect(demo.region("Download")).toContainText(/apostrophe in: code\..*lacks 1 row with missing cells \(5\)/);
  expect((await demo.download(/^Adapted CSV/)).split("\n")[20]).toMatch(/^'-A20,/);
});

test("the header line, merged spellings, the barycenter, a strength and rules reach the twins and the code", async ({
  demo,
  page,
}) => {
  const rows = staff(300).map(([id, group, skill, , pay], row) => {
    const sex = group === "a" ? "männlich" : row % 10 ? "weiblich" : "Weiblich";
    return [id, sex, skill, Math.min(pay, skill + 2).toFixed(3), (2 * skill).toFixed(3)];
  });
  await demo.open("staff.csv", `a,b,c,d,e\n${toCsv(rows, ["id", "sex", "skill", "pay", "double"])}`);
  await page.getByText("How the file is read", { exact: true }).click();
  await demo.field("Header line").selectOption("2");
  await demo.button("Merge the spellings of sex").click();
  await demo.describe("sex -> { skill pay }; skill -> pay", "sex", "männlich", "pay");
  await page.getByText("Target, strength and rules").click();
  await demo.field("Move people to").selectOption("barycenter");
  await demo.field("Rules").fill("pay <= skill + 2.01\n");
  await demo.field("Formulas").fill("double = 2 * skill");
  await expect(demo.region("Adapt")).toContainText("These will move: skill, pay, double.");
  await demo.adapt();
  await demo.figuresDrawn();
  const [before, left] = await demo.gap();
  // The parts are those of this adaptation: what it removes is the direct and the indirect part.
  const parts = await page
    .getByRole("img", { name: /^Where the gap/ })
    .locator("text")
    .allTextContents();
  const [viaSkill, direct] = parts.filter((text) => /^[+−]\d/.test(text) && /\.\d\d/.test(text)).map(numberIn);
  expect(Math.abs(viaSkill + direct - (before - left))).toBeLessThan(0.021);
  await demo.field("Search people").fill("1000010");
  await demo.button("Meet 1000010").click();
  const person = demo.region("Meet one person’s twin (id 1000010)");
  await expect(person.getByRole("row", { name: /^double/ })).toHaveAttribute("data-changed", "true");

  await demo.go("Graph");
  await demo.field("Strength").fill("0.5");
  await demo.adapt();
  await demo.figuresDrawn();
  await expect(person).toContainText("only 50% of the way to that twin");
  await expect(person.getByRole("img")).toContainText("Part way");
  await expect(demo.region("Summary")).toContainText(/in the middle.*300 people.*50% of the way/);
  await expect(demo.region("Summary")).not.toContainText("Not removed");
  await expect(page.getByText("This verdict is on full twins")).toBeVisible();
  // Every number moves half of the way, so their mean does. Each gap is shown to 0.01.
  const [, after] = await demo.gap();
  expect(Math.abs(after - (before + left) / 2)).toBeLessThan(0.011);
  for (const line of (await expectReproduced(demo, "staff")).trim().split("\n").slice(1)) {
    const [, , skill, pay, double] = line.split(",").map(Number);
    expect(pay).toBeLessThanOrEqual(skill + 2.01 + 1e-9);
    expect(double).toBeCloseTo(2 * skill, 2);
  }
});

for (const [kind, idOf] of Object.entries({
  dotted: (row: number) => `10.${String(row).padStart(3, "0")}`,
  "with commas": (row: number) => `1,${row}`,
})) {
  test(`the page, the library and the command leave IDs ${kind} and unused columns as they are written`, async ({
    demo,
  }) => {
    const german = (value: number): string => value.toLocaleString("de-DE", { minimumFractionDigits: 3 });
    const rows = staff(200).map(([, group, skill, grade, pay], row) =>
      [idOf(row), group, german(skill), grade, german(1000 * pay), "1.000,50"].join(";"),
    );
    await demo.open("lohn.csv", ["Gehaltsliste", "id;group;skill;grade;pay;bonus", ...rows].join("\r\n"));
    if (kind === "dotted") await demo.field("Decimal mark").selectOption(",", { force: true });
    await expect(demo.page.getByText("Reading the file")).toHaveCount(0);
    await demo.describe(STAFF_GRAPH, "group", "a", "pay");
    await demo.adapt();
    const twins = (await expectReproduced(demo, "lohn")).trimEnd().split("\n").slice(1);
    const kept = twins.map((line) => /^"?([\d.,]+?)"?,a,[-\d.]+,\w+,[-\d.]+,"1.000,50"$/.exec(line)?.[1]);
    expect(kept).toEqual(rows.map((_, row) => idOf(row)));
  });
}

test("the settings that a doubtful amount and date ask for settle them, in the code too", async ({ demo }) => {
  const rows = staff(200).map(([id, group, skill, , pay]) => [
    id,
    group,
    `${1 + (id % 12)}/1/${2005 + Math.round(skill)}`,
    `${(40_000 + Math.round(1000 * pay)).toLocaleString("de-DE")} €`,
  ]);
  await demo.open("doubts.csv", toCsv(rows, ["id", "group", "hired", "pay"]));
  await expect(demo.region("Columns of doubts.csv")).toContainText(/Set “Order of dates”.*Set “Decimal mark”/);
  await demo.page.getByText("How the file is read", { exact: true }).click();
  await demo.field("Order of dates").selectOption("month-first");
  await expect(demo.field("Kind of hired").locator(":checked")).toHaveText("Dates");
  await demo.field("Decimal mark").selectOption(",");
  await expect(demo.field("Kind of pay")).toHaveValue("integer");
  await demo.describe("group -> { hired pay }", "group", "a", "pay");
  await demo.adapt();
  const twins = (await expectReproduced(demo, "doubts")).trimEnd().split("\n").slice(1);
  expect(twins.filter((line) => !/,a,\d+\/1\/\d{4},\d\d\.\d{3} €$/.test(line))).toEqual([]);
  await demo.page.getByLabel("Put an apostrophe").uncheck();
  expect(await demo.code("the adapt command")).toContain("--no-escape-formulas");
  expect(await demo.code("the TypeScript")).toContain("escapeFormulas: false");
});

test("blanks are learned, and a code in the outcome is asked about, in the code too", async ({ demo }) => {
  // Skill is blank for half of group b, and for a tenth of group a.
  const rows = staff(400).map(([id, group, skill, grade, pay], row) => [
    id,
    group,
    row % (group === "a" ? 20 : 4) < 2 ? "" : skill,
    grade,
    row % 41 ? pay : 999999,
  ]);
  await demo.open("staff.csv", toCsv(rows));
  await demo.describe(STAFF_GRAPH, "group", "a", "pay");
  await expect(demo.alert).toContainText(/"999999".*Say what it means under Data\.$/);
  await demo.go("Data");
  await demo.field("999999 in pay").selectOption("No value");
  await demo.adapt();
  expect((await demo.gap())[0]).toBeCloseTo(3, 0);
  await demo.figuresDrawn();
  const twins = (await expectReproduced(demo, "staff")).trim().split("\n").slice(1);
  const blanks = twins.filter((line, row) => rows[row][1] === "b" && line.split(",")[2] === "");
  expect(blanks.length / 200).toBeCloseTo(0.1, 1);
});
