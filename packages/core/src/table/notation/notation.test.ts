import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { refusal } from "../../../testing/refusal.js";
import { decodeChanges, encodeColumn, readWeights } from "../encode.js";
import { inferSchema } from "../infer.js";
import { toTable } from "../shapes.js";
import { isNotation } from "./notation.js";

const DAY = 86_400_000;
const read = (x, declaration) => encodeColumn(toTable({ x }), inferSchema({ x }, "x", declaration));
const moved = (x, values, declaration) => decodeChanges(x, read(x, declaration), Float64Array.from(values));
const days = (...dates) => dates.map((date) => Date.parse(date) / DAY);

describe("numbers that Intl formats are read, and twins are what Intl would write", () => {
  const money = (currency, more) => ({ style: "currency", currency, ...more });
  test.each([
    ["en-US", {}],
    ["en-US", money("USD")],
    ["en-US", money("USD", { currencySign: "accounting" })],
    ["en-GB", money("GBP", { currencyDisplay: "code" })],
    ["en-IN", money("INR")],
    ["de-DE", {}],
    ["de-DE", money("EUR")],
    ["de-CH", money("CHF")],
    ["fr-FR", money("EUR")],
    ["nl-NL", money("EUR")],
    ["pt-BR", money("BRL")],
    ["sv-SE", money("SEK")],
    ["en-US", { style: "unit", unit: "percent" }],
    ["fr-FR", { style: "unit", unit: "percent" }],
  ])("%s %j", (locale, options) => {
    const { format } = new Intl.NumberFormat(locale, options);
    const own = [1234567.5, -20.25, 0, 950, 36436];
    const cents = fc.integer({ min: -1e9, max: 1e9 }).map((cents) => cents / 100);
    expect([...read(own.map(format)).values]).toEqual(own);
    expect(isNotation(read(own.map(format)).notation)).toBe(true);
    const property = fc.property(fc.array(cents, { minLength: 5, maxLength: 5 }), (twins) => {
      expect(moved(own.map(format), twins)).toEqual(twins.map(format));
    });
    fc.assert(property, { seed: 1, numRuns: 30 });
  });
});

describe("dates that Intl formats are read, and twins are what Intl would write", () => {
  const padded = { year: "numeric", month: "2-digit", day: "2-digit" };
  test.each([
    ["sv-SE", padded, DAY],
    ["en-US", {}, DAY],
    ["en-US", { dateStyle: "short" }, DAY],
    ["en-US", { dateStyle: "medium" }, DAY],
    ["en-US", { dateStyle: "long" }, DAY],
    ["en-GB", padded, DAY],
    ["en-GB", { dateStyle: "long" }, DAY],
    ["de-DE", padded, DAY],
    ["de-DE", {}, DAY],
    ["ja-JP", {}, DAY],
    ["sv-SE", { dateStyle: "short", timeStyle: "medium" }, 1000],
    ["en-US", { dateStyle: "short", timeStyle: "short" }, 60_000],
  ])("%s %j", (locale, options, step) => {
    const intl = new Intl.DateTimeFormat(locale, { ...options, timeZone: "UTC" });
    const onStep = (time) => Math.floor(time / step) * step;
    const own = ["1999-12-31T23:59:58Z", "2004-05-06T07:08:09Z", "2020-02-29T12:00:00Z"].map(Date.parse).map(onStep);
    const cells = own.map(intl.format);
    expect([...read(cells).values]).toEqual(own.map((time) => time / DAY));
    expect(isNotation(read(cells).notation)).toBe(true);
    const time = fc.integer({ min: Date.parse("1975"), max: Date.parse("2040") }).map(onStep);
    const property = fc.property(fc.tuple(time, time, time), (twins) => {
      const values = twins.map((time) => time / DAY);
      expect(moved(cells, values)).toEqual(twins.map(intl.format));
    });
    fc.assert(property, { seed: 2, numRuns: 50 });
  });
});

test.each([
  [["2015-06-01", "2016-01-01", "2019-03-01"], "2017-02-20", "2017-03-01"],
  [["2015-06-30", "2016-02-29", "2019-03-31"], "2017-03-05", "2017-02-28"],
  [["2015-06", "2016-01", "2019-03"], "2017-02-10", "2017-02"],
  [["Jun 2015", "May 2016", "Mar 2019"], "2017-09-02", "Sep 2017"],
  [["Aug-18", "May-16", "Mar-99"], "2007-09-02", "Sep-07"],
  [["Aug '18", "May '16", "Mar '99"], "2007-09-02", "Sep '07"],
  [["23-JUN-15", "01-MAY-98", "09-JAN-75", "02-MAR-55"], "1961-12-03", "03-DEC-61"],
  [["June 1st, 2015", "May 2nd, 2016", "March 13th, 2019"], "2017-04-23", "April 23rd, 2017"],
  [["2015-06-23 09:00", "2016-01-02 09:00", "2019-03-04 09:00"], "2017-02-20T13:00Z", "2017-02-20 09:00"],
  [
    ["2015-06-23T09:00:01+02:00", "2016-01-02T09:00:00Z", "2019-03-04T01:00:00Z"],
    "2017-02-20T23:30Z",
    "2017-02-21T01:30:00+02:00",
  ],
  [
    ["2015-06-23T09:00:01.123456", "2016-01-02T09:00:00.000001", "2019-03-04T01:00:00.5"],
    "2017-02-20T23:30:00.007Z",
    "2017-02-20T23:30:00.007456",
  ],
  [[new Date(0), new Date(5 * DAY), new Date(9 * DAY)], "2017-02-20T03:00Z", new Date("2017-02-20")],
  [Array.from({ length: 10 }, (_, i) => 20150620 + i), "2017-02-28", 20170228],
])("a twin has the spelling and resolution of %j", (x, to, twin) => {
  expect(moved(x, days(to))).toEqual([twin]);
});

test("a column of working days gets no weekend", () => {
  const all = Array.from({ length: 60 }, (_, i) => new Date(i * DAY));
  const x = all.filter((date) => date.getUTCDay() % 6 > 0).map((date) => date.toJSON().slice(0, 10));
  expect(moved(x, days("2024-06-01", "2024-06-02", "2024-06-04"))).toEqual(["2024-05-31", "2024-06-03", "2024-06-04"]);
});

test("local midnights that are stored in UTC stay local midnights", () => {
  const cells = ["2020-01-09T23:00:00.000Z", "2020-06-30T22:00:00.000Z", "2021-02-03T23:00:00.000Z"];
  const table = { columns: [{ name: "x", cells, storage: { type: { timezone: "Europe/Berlin" } } }], rowCount: 3 };
  const column = encodeColumn(table, inferSchema(table, "x"));
  const twins = decodeChanges(cells, column, Float64Array.from(days("2022-07-05T03:00Z", "2022-12-05T15:00Z")));
  expect(twins).toEqual(["2022-07-04T22:00:00.000Z", "2022-12-05T23:00:00.000Z"]);
  expect([isNotation(column.notation), isNotation({ ...column.notation, zone: "Nowhere" })]).toEqual([true, false]);
});

test.each(["+05:30", "+0530"])("the zone %s is known on every Node", (timezone) => {
  const cells = ["2020-01-31T18:30:00.000Z", "2020-06-30T18:30:00.000Z", "2021-02-28T18:30:00.000Z"];
  const { notation } = inferSchema(
    { columns: [{ name: "x", cells, storage: { type: { timezone } } }], rowCount: 3 },
    "x",
  );
  expect([notation.zone, notation.step, isNotation(notation)]).toEqual([timezone, "month", true]);
});

test.each([
  [
    [40, 52, 64],
    [1940, 1952, 1964],
  ],
  [
    [15, 38, 60],
    [1915, 1938, 1960],
  ],
  [
    [55, 85, 6],
    [1955, 1985, 2006],
  ],
  [
    [85, 99, 24],
    [1985, 1999, 2024],
  ],
  [
    [22, 26, 35],
    [2022, 2026, 2035],
  ],
])("the years %j are %j", (short, years) => {
  const x = short.map((year) => `1/13/${String(year).padStart(2, "0")}`);
  expect([...read(x, { dateOrder: "month-first" }).values]).toEqual(days(...years.map((year) => `${year}-01-13`)));
});

test("new rows with years of two digits are in the century of the training rows", () => {
  const born = read(["1/13/1940", "2/3/1955", "3/4/1990"]);
  expect([...encodeColumn(toTable({ x: ["1/13/41"] }), born).values]).toEqual(days("1941-01-13"));
});

test.each([
  [
    [" $-   ", " $1,111.00 ", " $(5.50)"],
    [" $2,000.00 ", " $-   ", " $7.00 "],
  ],
  [
    ["- €", "1.111,00 €", "-5,50 €"],
    ["2.000,00 €", "- €", "7,00 €"],
  ],
])("the accounting format %j has a dash for zero", (x, twins) => {
  expect([[...read(x).values], isNotation(read(x).notation)]).toEqual([[0, 1111, -5.5], true]);
  expect(moved(x, [2000, 0, 7])).toEqual(twins);
});

test("times of day count as hours, and stay within the day", () => {
  const x = ["08:30", "17:00", "09:15"];
  expect([...read(x).values]).toEqual([8.5, 17, 9.25]);
  expect(moved(x, [7.8, 25, -1])).toEqual(["07:45", "23:59", "00:00"]);
});

test("a declaration settles what could mean two things", () => {
  const dates = ["01/02/2024", "03/04/2024", "05/06/2024"];
  expect(() => read(dates)).toThrow(refusal("ambiguous-date", /"01\/02\/2024".*--date-order/));
  expect(read(dates, { dateOrder: "day-first" }).values[0]).toBe(days("2024-02-01")[0]);
  expect(read(dates, { dateOrder: "month-first" }).values[0]).toBe(days("2024-01-02")[0]);
  expect(read(dates, "nominal").levels).toEqual(dates);
  const euros = ["1.234 €", "950 €", "2.500 €"];
  expect(() => read(euros)).toThrow(refusal("ambiguous-decimal", /"1.234 €".*--decimal/));
  expect([...read(euros, { decimal: "," }).values]).toEqual([1234, 950, 2500]);
});

test.each([
  [["$1", "$2", "$3", "$4", "$5", "€6"], /"€6" at row index 5, which is not a number written like "\$1234.5"/],
  [["1,5", "2,25", "#NV", "4,1", "5,5", "6"], /"#NV" at row index 2/],
  [["5%", "6%", "7%", "8%", "9%", "0.1"], /"0.1" at row index 5/],
  [["1,2", "3,4", "2"], /number or a list/],
  [
    ["13/01/2024", "14/01/2024", "01/15/2024", "16/01/2024", "17/01/2024", "18/01/2024"],
    /"01\/15\/2024".*day-first date/,
  ],
  [["2023-02-29", ...[1, 2, 3, 4, 5].map((day) => `2023-02-0${day}`)], /"2023-02-29" at row index 0/],
])("the odd cell of %j is named", (x, message) => expect(() => read(x)).toThrow(refusal("invalid-cell", message)));

test.each([[["A11", "A12", "A13"]], [["TOP 10", "TOP 20", "TOP 50"]], [["2012-13", "2013-14", "2014-15"]]])(
  "%j stay labels",
  (x) => expect(read(x).kind).toBe("nominal"),
);

test("ranges of money are labels in order", () =>
  expect(read(["$6-$9", "$10+", "$1-$5"])).toMatchObject({ kind: "ordinal", levels: ["$1-$5", "$6-$9", "$10+"] }));

test("new rows may be plain or ISO, and their twins are too", () => {
  const twin = (schema, x, value) => decodeChanges(x, encodeColumn(toTable({ x }), schema), Float64Array.of(value))[0];
  const [money, dates] = [read(["$1,200.50", "$3.00"]), read(["1/13/2024", "2/3/2024", "3/4/2024"])];
  expect([twin(money, ["1200.5"], 4000), twin(money, [12], 4000)]).toEqual(["4000", 4000]);
  expect(twin(dates, ["2023-11-12"], days("2024-01-02")[0])).toBe("2024-01-02");
});

test("weights may be formatted", () => {
  expect([...readWeights(toTable({ w: ["1,200", "950"] }), "w")]).toEqual([1200, 950]);
});

test("a notation that no fit could have made is not accepted", () => {
  const [money, date] = [read(["$1", "$2"]).notation, read(["2024-01", "2024-02", "2024-03"]).notation];
  const changed = [
    { positive: "=A1#" },
    { negative: "$#" },
    { decimals: 1e9 },
    { group: "." },
    { zero: "=A1" },
    { type: "x" },
  ];
  const odd = [
    null,
    ...changed.map((change) => ({ ...money, ...change })),
    { ...date, step: 0 },
    { ...date, short: 1 },
  ];
  expect(odd.filter(isNotation)).toEqual([]);
});
