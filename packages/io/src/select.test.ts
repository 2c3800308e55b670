import fc from "fast-check";
import { expect, it } from "vitest";
import { cellsByName, gather, inBlocks } from "../testing/files.js";
import { encodeTable, readChunks, readTable } from "./index.js";

const FILE = `id;age;status;ltv;hired;pay now;ok;home;work;dti;zip
10.001;17;approved;80,5;13.01.2020;1.200 €;TRUE;a;a;<20%;02134
10.002;;Withdrawn;Exempt;02.03.2021;950 €;FALSE;a;b;36;2134
10.003;40;;60;01.02.2019;12.000 €;TRUE;;;45;928P
10.004;65;denied;NA;;;;c;C;50;6231
`;
const ids = async (where, source = FILE) =>
  cellsByName((await readTable(source, { where })).table).id.map((id) => +id.at(-1));

it.each([
  ["age >= 18", [3, 4]],
  ["not (age >= 18)", [1, 2]],
  ["18 <= AGE < 65", [3]],
  ["age == ''", [2]],
  ["ltv != ''", [1, 2, 3]],
  ["status != 'withdrawn'", [1, 3, 4]],
  ["status in ['approved', 'denied', '']", [1, 3, 4]],
  ["age not in [17, 40]", [2, 4]],
  ["ltv == 'Exempt' or ltv > 80.25", [1, 2]],
  ["ltv == 80.5", [1]],
  ["hired >= '2020-01-01'", [1, 2]],
  ["hired == '2019-02-01'", [3]],
  ["pay now / 12 >= 100", [1, 3]],
  ["ok", [1, 3]],
  ["ok == false", [2]],
  ["home == work", [1, 4]],
  ["id == '10.002'", [2]],
  ["zip == '02134' or zip == 6231", [1, 4]],
  ["dti == '<20%' or dti < 40", [1, 2]],
])("%s", async (where, expected) => {
  expect(await ids(where)).toEqual(expected);
  const { leftOut, warnings } = await readTable(FILE, { where });
  expect([leftOut, warnings.map(({ code }) => code)]).toEqual([4 - expected.length, ["decimal-comma"]]);
});

it.each([
  ["agee > 1", /no column "agee". Did you mean "age"/],
  ["status == denied", /level goes in quotes/],
  ["age != null", /To test for a blank/],
  ["hired > 2020-01-01", /date goes in quotes/],
  ["age + 1", /needs a condition/],
  ["1 < 2", /reads no column/],
  ["dti < 40", /"<20%" at line 2, which is not a number/],
])("%s is refused", (where, message) => expect(ids(where)).rejects.toThrow(message));

it.each([
  ["status != 'denide'", /No cell of "status" is "denide".*Did you mean "denied"/],
  ["ltv < 70", /in 1 row, such as "Exempt" at line 3/],
])("%s is doubted", async (where, message) => {
  expect((await readTable(FILE, { where })).warnings.at(-1)).toMatchObject({
    code: "doubtful-condition",
    message: expect.stringMatching(message),
  });
});

it("selects what a filter does, in any format and any chunks, and keeps each row's place", async () => {
  const rows = Array.from({ length: 2500 }, (_, id) => ({
    id,
    x: id % 7 ? (id * 37) % 100 : null,
    job: id > 2000 ? "late" : "ab"[id % 2],
  }));
  const [formats, sizes] = [fc.constantFrom("csv", "ndjson", "parquet", "arrows"), fc.integer({ min: 50, max: 3000 })];
  const property = fc.asyncProperty(
    formats,
    sizes,
    fc.integer({ min: 0, max: 100 }),
    async (format, chunkRows, cut) => {
      const wanted = rows.filter(({ x, job }) => job === "late" || (x !== null && x < cut)).map(({ id }) => id);
      const { bytes } = await encodeTable(rows, { format });
      const chunks = await gather(
        readChunks(inBlocks(bytes, chunkRows), { format, chunkRows, where: `job == 'late' or x < ${cut}` }),
      );
      expect(chunks.flatMap(({ table }) => cellsByName(table).id.map(Number))).toEqual(wanted);
      expect(chunks.reduce((sum, { leftOut }) => sum + leftOut, 0)).toBe(rows.length - wanted.length);
      const first = { csv: 2, ndjson: 1 }[format] ?? 0;
      expect(chunks.flatMap(({ table }) => table.lines ?? table.indices)).toEqual(wanted.map((id) => id + first));
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 16 });
});

it("compares 32-bit floats as people write them", async () => {
  const file = `id,fte\n1,${Math.fround(0.8)}\n2,1\n3,${Math.fround(0.6)}\n`;
  expect([await ids("fte == 0.8", file), await ids("fte <= 0.8", file)]).toEqual([[1], [1, 3]]);
});
