import type { CommandDefinition } from "../options/command.js";

const POLICY = ["graph", "order", "protectedAttribute", "resolving", "fairEdges", "spurious"] as const;
const ROLES = [...POLICY, "siblings", "bands", "baseline", "target", "strength", "outcome", "positive"] as const;
const COLUMNS = ["id", "weights", "counts", "missing", "kinds", "levels", "rules", "derive"] as const;
const FITTING = ["learner", "learnerOptions", "learners", "categories", "seed", "drawSeed", "threads"] as const;
const READING = [
  "where",
  "na",
  "inputFormat",
  "encoding",
  "delimiter",
  "decimal",
  "headerLine",
  "names",
  "quotes",
  "sheet",
  "dateOrder",
] as const;
const WRITING = ["format", "escapeFormulas", "types"] as const;
const PRINTING = ["overwriteInput", "json", "quiet"] as const;
const ADAPTING = { Roles: ROLES, Columns: COLUMNS, Fitting: FITTING, Reading: READING };
const ADAPT_NEEDS = ["data", "protectedAttribute"] as const;
const AS_TEXT = { json: "prints the result as JSON", quiet: "shows no progress" };
const WAGES = "wages.csv --graph wages.dag --protected sex --baseline male --outcome wage";

export const COMMANDS: readonly CommandDefinition[] = [
  {
    name: "adapt",
    summary: "Replace each person with their twin in the baseline group",
    arguments: ["data"],
    flags: {
      ...ADAPTING,
      Measuring: ["balance", "decompose", "replicates", "level"],
      Report: ["report", "reportTitle", "folds", "rows", "ids"],
      Output: ["out", "test", "testOut", "save", "outsideColumn", ...WRITING, ...PRINTING],
    },
    required: ADAPT_NEEDS,
    help: {
      replicates: "the refits behind the intervals of --decompose; 0 gives none (default: 50)",
      rows: "real people to show in the report, by row index from 0 (default: none)",
      ids: "the same, by their value in the --id column",
    },
    examples: [
      `${WAGES} --id id --out twins.csv --save wages.fair`,
      `${WAGES} --resolving education --learner linear --out twins.csv --report report.html`,
    ],
    load: async () => (await import("./adapt.js")).runAdapt,
  },
  {
    name: "apply",
    summary: "Give new rows their twins with a saved model, in constant memory",
    arguments: ["model", "data"],
    flags: {
      Rows: ["plugins", "id", "missing", "unseen", "adaptOutcome", "strength", "drawSeed", "threads", "chunkRows"],
      Reading: READING,
      Output: ["out", "rejects", "outsideColumn", ...WRITING, ...PRINTING],
    },
    required: ["model"],
    help: {
      data: "the table to read (default: standard input)",
      id: "the column that identifies people (default: as at fit time)",
      missing: "what to do with a missing cell (default: as at fit time)",
      strength: "how far people move, from 0 (as observed) to 1 (the full twin) (default: as at fit time)",
      drawSeed: "the seed of the draws that break ties (default: as at fit time)",
    },
    examples: ["wages.fair new.csv --out twins.csv", "wages.fair new.csv --out twins.parquet --rejects rejects.csv"],
    load: async () => (await import("./apply/apply.js")).runApply,
  },
  {
    name: "inspect",
    summary: "Show what a saved model assumes and needs, or what differs between two",
    arguments: ["model", "otherModel"],
    flags: { Output: ["json"] },
    required: ["model"],
    help: { json: AS_TEXT.json },
    examples: ["wages.fair", "wages.fair linear.fair"],
    load: async () => (await import("./inspect/inspect.js")).runInspect,
  },
  {
    name: "drift",
    summary: "Compare new rows with a model's training rows, and fail if they have changed",
    arguments: ["model", "data"],
    flags: {
      Rows: ["plugins", "id", "missing", "unseen", "merge"],
      Limits: ["alpha", "tolerance"],
      Reading: READING,
      Output: ["saveState", ...PRINTING],
    },
    required: ["model"],
    help: {
      model: "a model saved by adapt",
      data: "the table to read (default: standard input, or none with --merge)",
      id: "the column that identifies people (default: as at fit time)",
      missing: "what to do with a missing cell (default: as at fit time)",
      alpha: "the chance, at most, of a false alarm (default: 0.01)",
      tolerance: "the least change that counts: Cohen's h for shares, standard deviations for gaps (default: 0.1)",
      ...AS_TEXT,
    },
    examples: ["wages.fair monday.csv --save-state monday.json", "wages.fair tuesday.csv --merge monday.json --json"],
    load: async () => (await import("./drift.js")).runDrift,
  },
  {
    name: "transport",
    summary: "Move one group onto another, a variable at a time or by an optimal map",
    arguments: ["data"],
    flags: {
      Roles: ["protectedAttribute", "from", "to", "strength", "graph", "columns", "outcome"],
      Method: ["method", "cost", "standardize", "regularization", "tolerance", "maxIterations"],
      Columns: COLUMNS,
      Fitting: FITTING,
      Reading: READING,
      Output: ["out", "save", "outsideColumn", ...WRITING, ...PRINTING],
    },
    required: ["data", "protectedAttribute", "from", "to"],
    help: { outcome: "a column that never moves, even if it is in the graph" },
    examples: [
      "wages.csv --graph wages.dag --protected sex --from female --to male --outcome wage --out moved.csv",
      "wages.csv --columns education,wage --protected sex --from female --to male --method exact --save exact.fair --json",
    ],
    load: async () => (await import("./transport.js")).runTransport,
  },
  {
    name: "bootstrap",
    summary: "Repeat an adaptation, to see how much is owed to the sample or the draws",
    arguments: ["data"],
    flags: {
      ...ADAPTING,
      Replicates: ["replicates", "mode", "firstReplicate", "level"],
      Output: ["test", "outDir", "keepIndices", "keepTraining", "keepModels", ...WRITING, ...PRINTING],
    },
    required: ADAPT_NEEDS,
    help: {
      test: "test rows, of which each replicate writes an adapted copy, replicate-*",
      format: "the format of the tables written (default: csv)",
    },
    examples: [`${WAGES} --test new.csv --replicates 4 --mode both --out-dir replicates`],
    load: async () => (await import("./bootstrap.js")).runBootstrap,
  },
  {
    name: "twins",
    summary: "Show people beside their twins",
    arguments: ["data"],
    flags: {
      ...ADAPTING,
      "Instead of fitting": ["model", "unseen"],
      Output: ["rows", "ids", "columns", "test", "json", "quiet"],
    },
    required: ["data"],
    help: {
      model: "a saved model: shows the twins that apply serves, and fits nothing",
      rows: "the people to show, by row index from 0 (default: the first 5 outside the baseline)",
      columns: "the columns to show (default: those of the graph)",
      test: "test rows, from which the people are then taken",
      ...AS_TEXT,
    },
    examples: [`${WAGES} --id id --ids 1,2 --columns education,occupation,wage`],
    load: async () => (await import("./twins.js")).runTwins,
  },
  {
    name: "audit",
    summary: "Measure the fairness of scores or of any model, and fail past a limit",
    arguments: ["data"],
    flags: {
      Columns: ["protectedAttribute", "baseline", "bands", "within", "outcome", "positive", "id", "weights", "missing"],
      Scores: ["scores", "twinScores", "scorer", "scorerTimeout", "favorable", "threshold", "top"],
      Twins: ["model", "plugins", "unseen", "drawSeed", "draws", "placebos", "threads"],
      Measuring: ["minGroup", "bins", "replicates", "level", "seed"],
      Limits: ["max", "min"],
      Reading: READING,
      Output: ["reasons", "report", "reportTitle", ...WRITING, ...PRINTING],
    },
    required: ["data"],
    help: {
      protectedAttribute: "the column that holds the groups, or several (default: the model's)",
      model: "with --scorer: a saved model, whose twins are scored too",
      id: "the column that identifies people, whom intervals resample (default: the model's)",
      drawSeed: "the seed of the draws that break ties (default: as at fit time)",
      report: "writes a page with the verdicts, metrics, figures and average reasons",
      format: "the format of --reasons (default: by extension, or else csv)",
      baseline: "a group to compare each other group with; a value per protected column",
      outcome: "the column of true outcomes",
      positive: "the outcome that merits the favorable decision (default: 1 or true; with --favorable low, 0 or false)",
      missing: "what to do with a missing cell: error (default) or drop",
      replicates: "the bootstrap replicates behind the intervals, at least 20 (default: no intervals)",
      ...AS_TEXT,
    },
    examples: [
      "wages.csv --protected sex --baseline male --scores wage --threshold 10 --replicates 200",
      "wages.csv --protected sex --scores education --threshold 12 --min demographicParityRatio=0.8",
    ],
    load: async () => (await import("./audit/audit.js")).runAudit,
  },
  {
    name: "tune",
    summary: "Find the best learner for each variable, as a config file for adapt",
    arguments: ["data"],
    flags: { ...ADAPTING, Search: ["candidates", "folds", "level"], Output: ["out", ...PRINTING] },
    required: ADAPT_NEEDS,
    help: {
      learner: "a learner to try before the candidates",
      learners: "a learner that the named variables keep; repeatable",
      level: "the level of the interval whose coverage is measured (default: 0.9)",
      out: "where the config file goes (default: standard output)",
    },
    examples: [`${WAGES} --candidate linear --candidate forest:leafSize=5,20 --folds 2 --out tuned.json`],
    load: async () => (await import("./tune.js")).runTune,
  },
  {
    name: "graph",
    summary: "Describe, convert or draw a graph, and check it for identifiability or against data",
    arguments: ["graph", "data"],
    flags: {
      Roles: [...POLICY, "outcome"],
      "With data": ["alpha", "weights", "missing", "kinds", "levels", "seed"],
      Reading: READING,
      Output: ["independencies", "graphFormat", "out", "figure", ...PRINTING],
    },
    required: [],
    help: {
      data: "a table to test the graph against, or - for standard input",
      protectedAttribute: "the protected variable, or several; checks that their twins are identifiable",
      outcome: "the variable on which the total effect is identified",
      out: "where the converted graph goes (default with --format: standard output)",
      ...AS_TEXT,
    },
    examples: [
      "wages.dag --protected sex --outcome wage --figure wages.svg",
      "wages.dag wages.csv",
      "wages.dag --out wages.dot",
    ],
    load: async () => (await import("./graph/graph.js")).runGraph,
  },
];
