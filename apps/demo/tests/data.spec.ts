import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect } from "@playwright/test";
import { ROOT, test } from "./demo.ts";
import { STAFF_GRAPH, staff, toCsv } from "./tables.ts";

test("a bad upload says what to do, and leaves the open data as it was", async ({ demo }) => {
  const uploads: [string, string | Buffer, RegExp][] = [
    ["empty.csv", "", /Choose a file with a header/],
    ["header.csv", "a,b\n", /has no rows/],
    ["notes.txt", "Dear all\nSee you soon\n", /only one column/],
    ["ragged.csv", "a,b\n1,2\n3,4\n5,6,7\n8,9\n", /line 4.*open the file again/is],
    ["scan.pdf", Buffer.from("%PDF-1.7\n\xe2\xe3", "latin1"), /is a PDF/],
    ["rows.csv.gz", gzipSync("a,b\n1,2\n"), /Unpack it first\.$/],
    ["book.xlsx", Buffer.from("PK\x03\x04\x14\0\x06\0\x08\0\0\0\xff\xfe", "latin1"), /xlsx|workbook/],
    ["bare.csv", "1,2.5\n2,3.5\n3,1.5\n4,0.5\n", /Add a header to the file/],
  ];
  for (const [name, content, message] of uploads) {
    await demo.upload(name, content);
    await expect(demo.alert, name).toContainText(message);
    await expect(demo.alert, name).not.toContainText(/--[a-z]|@fair/);
  }
  await expect(demo.region("Columns of wages.csv")).toBeVisible();
  await demo.go("Twins");
  await expect(demo.region("Summary")).toContainText("245 people");
});

test("a file in another encoding opens once that is chosen", async ({ demo }) => {
  await demo.upload("excel.csv", Buffer.from("região;preço\nsul;1,5\nnorte;2,25\n", "latin1"));
  await expect(demo.alert).toContainText("How the file is read");
  await demo.field("Encoding").selectOption("windows-1252");
  await expect(demo.field("Kind of preço")).toHaveValue("continuous");
});

test("a dropped file opens, and goes from no graph to twins without any text", async ({ demo, page }) => {
  await demo.drop(page.locator("footer"), "dropped.csv", toCsv(staff(200)), "Drop the file to open it");
  await expect(demo.region("Columns of dropped.csv")).toContainText("200 rows and 5 columns");
  await demo.go("Twins");
  await expect(demo.region("No twins yet")).toBeVisible();
  await demo.go("Graph");
  await expect(demo.button("Adapt")).toBeDisabled();
  await demo.field("Protected attribute").selectOption("group");
  await demo.field("Baseline").selectOption("a");
  await demo.field("Outcome").selectOption("pay");
  await demo.button("group").dragTo(demo.button("skill"));
  await expect(demo.field("The graph as text")).toHaveValue(/^group -> skill/);
  await demo.button("Undo").click();
  await demo.button("Let each column affect all later ones").click();
  await demo.adapt();
  await expect(demo.region("Summary")).toContainText("100 people");
});

test("a corrected file keeps the graph that was drawn for it", async ({ demo }) => {
  await demo.open("first.csv", toCsv(staff(100)));
  await demo.describe(STAFF_GRAPH, "group", "a", "pay");
  await demo.open("second.csv", toCsv(staff(120)));
  await demo.go("Twins");
  await expect(demo.region("Summary")).toContainText("60 people");
});

test("shows an unclear kind and missing cells, and takes the remedies that it offers", async ({ demo }) => {
  const rows: unknown[][] = staff(200).map(([id, group, skill, grade, pay]) => [
    id,
    group,
    skill,
    `0${grade.length}`,
    pay,
  ]);
  rows[4][2] = "";
  await demo.open("gaps.csv", toCsv(rows));
  await expect(demo.region("Columns of gaps.csv")).toContainText("may be a code or a number");
  await demo.describe(STAFF_GRAPH, "group", "a", "pay");
  await expect(demo.alert).toContainText('The kind of "grade" is unclear');
  await demo.go("Data");
  await demo.field("Kind of grade").selectOption("nominal");
  await demo.adapt();
  await expect(demo.region("Summary")).toContainText("100 people");
  await demo.go("Data");
  await demo.field("Missing cells").selectOption("error");
  await demo.go("Graph");
  await expect(demo.alert).toContainText(/"skill".*line 6.*missing cells under Data/s);
  await demo.go("Data");
  await demo.field("Missing cells").selectOption("drop");
  await demo.go("Graph");
  await expect(demo.alert).toHaveCount(0);
  await demo.adapt();
  await expect(demo.region("Summary")).toContainText("Left out for missing cells: 1 row");
  await demo.figuresDrawn();
});

test("a corrected file's new level joins the order, and is announced", async ({ demo }) => {
  await demo.staff();
  await demo.go("Data");
  await demo.field("Kind of grade").selectOption("ordinal");
  await demo.button("Move low earlier").click();
  await demo.button("Move middle earlier").click();
  await demo.open("corrected.csv", toCsv(staff(200).map((row, place) => (place < 20 ? row.with(3, "top") : row))));
  await expect(demo.field("Order of grade").getByRole("button")).toHaveText([/low/, /middle/, /high/, /top/]);
  await expect(demo.region("Columns of corrected.csv")).toContainText('New in "grade", and put last: top');
  await demo.adapt();
});

test("says that a wide file's later columns are outside the graph, and keeps long names apart", async ({
  demo,
  page,
}) => {
  const names = Array.from({ length: 25 }, (_, place) => `answer_to_the_long_question_of_the_survey_number_${place}`);
  await demo.open(
    "wide.csv",
    toCsv(
      [1, 2, 3].map((value) => names.map(() => value)),
      names,
    ),
  );
  await expect(demo.region("Columns of wide.csv")).toContainText("first 20 of 25 columns");
  await demo.go("Graph");
  await expect(page.getByText("passed on unchanged: 5 columns")).toBeVisible();
  expect(new Set(await page.locator(".drawing .variable text").allTextContents()).size).toBe(20);
});

test("a workbook that starts with a cover offers its sheets", async ({ demo }) => {
  await demo.upload("book.xlsx", await readFile(join(ROOT, "packages/io/fixtures/peers/odd-book.xlsx")));
  await expect(demo.region("Columns of book.xlsx")).toContainText(/3 rows and 7 columns.*Set “Sheet”/);
  await demo.field("Sheet").selectOption("Read me");
  await expect(demo.alert).toContainText("has no rows");
  await demo.field("Sheet").selectOption("People");
  await expect(demo.alert).toHaveCount(0);
});
