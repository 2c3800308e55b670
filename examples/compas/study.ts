// The rows, graph and roles that the COMPAS programs share.
import { parseGraph } from "@fair/graph";
import { file } from "../command-line.js";
import { readRows } from "../read-rows.js";

const JUVENILE = ["juv_fel_count", "juv_misd_count", "juv_other_count"] as const;
const rows = await readRows(
  file,
  ["race", "sex", "c_charge_degree"],
  ["age", ...JUVENILE, "priors_count", "two_year_recid"],
);

export type Defendant = (typeof rows)[number];

// The article tests on the first 1,214 of 7,214 rows. A file of another size is split in the same proportion.
const testRows = Math.round((rows.length * 1214) / 7214);
export const training: Defendant[] = rows.slice(testRows);

export const study = {
  graph: parseGraph(`
    { race sex age } -> { ${JUVENILE.join(" ")} priors_count c_charge_degree two_year_recid }
    { ${JUVENILE.join(" ")} } -> { priors_count c_charge_degree two_year_recid }
    priors_count -> c_charge_degree -> two_year_recid
    priors_count -> two_year_recid
    race <-> { sex age }
  `),
  protectedAttribute: "race",
  baseline: "White",
  outcome: "two_year_recid",
  test: rows.slice(0, testRows),
};

/** What a classifier sees of a person. */
export const inputs: Record<string, (person: Defendant) => number> = {
  white: ({ race }) => Number(race === "White"),
  male: ({ sex }) => Number(sex === "Male"),
  felony: ({ c_charge_degree }) => Number(c_charge_degree === "F"),
  ...Object.fromEntries(
    (["age", ...JUVENILE, "priors_count"] as const).map((name) => [name, (person: Defendant) => person[name]]),
  ),
};
