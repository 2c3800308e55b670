import type { CommandDefinition } from "../options/command.js";

const POLICY = ["graph", "order", "protectedAttribute", "resolving", "fairEdges", "spurious"] as const;
const ROLES = [...POLICY, "baseline", "outcome", "positive"] as const;
const COLUMNS = ["id", "weights", "missing", "kinds", "levels"] as const;
const FITTING = ["learner", "learnerOptions", "learners", "categories", "seed", "drawSeed", "threads"] as const;
const READING = ["inputFormat", "encoding", "delimiter", "decimal", "headerLine"] as const;
const WRITING = ["format", "escapeFormulas", "types"] as const;
const PRINTING = ["overwriteInput", "json", "quiet"] as const;
const ADAPTING = { Roles: ROLES, Columns: COLUMNS, Fitting: FITTING, Reading: READING };
const ADAPT_NEEDS = ["data", "protectedAttribute", "baseline"] as const;
const WAGES = "wages.csv --graph wages.dag --protected sex --baseline male --outcome wage";

export const COMMANDS: readonly CommandDefinition[] = [
  {
    name: "adapt",
    summary: "Replace each person with their twin in the baseline group",
    arguments: ["data"],
    flags: { ...ADAPTING, Output: ["out", "test", "testOut", "save", ...WRITING, ...PRINTING] },
    required: ADAPT_NEEDS,
    examples: [`${WAGES} --out twins.csv --save wages.fair`],
    load: async () => (await import("./adapt.js")).runAdapt,
  },
  {
    name: "apply",
    summary: "Give new rows their twins with a saved model, in constant memory",
    arguments: ["model", "data"],
    flags: {
      Rows: ["plugins", "id", "missing", "drawSeed", "threads"],
      Reading: READING,
      Output: ["out", ...WRITING, ...PRINTING],
    },
    required: ["model"],
    examples: ["wages.fair new.csv --out twins.csv"],
    load: async () => (await import("./apply.js")).runApply,
  },
];
