// Every option of every command. A key is the option's name in a config file, and in the libraries where they have it.
import { is, runOptionRules } from "@fair/core/internal";
import { FORMATS } from "@fair/io";
import { candidates, learner, learnerList, learnerPerVariable } from "./learner-choice.js";
import * as value from "./values.js";

export interface Flag<Value = unknown> {
  /** The flag and its argument as help shows them, or a positional argument's name in capitals. */
  readonly usage: string;
  readonly type: value.ValueType<Value>;
  readonly help: string;
}

function flag<Value>(usage: string, type: value.ValueType<Value>, help: string): Flag<Value> {
  return { usage, type, help };
}

const { choice, number, names, path, text, toggle } = value;
const strengthRule = {
  expected: "a number from 0 to 1",
  accepts: (given: unknown) => given === 0 || given === 1 || is.fraction.accepts(given),
};
const columnType = is.oneOf("text", "float64", "int64", "boolean");

// biome-ignore format: one option to a line reads as a table
export const FLAGS = {
  data: flag("DATA", path, "the table to read, or - for standard input"),
  model: flag("--model <file>", path, "a model saved by adapt or transport"),
  otherModel: flag("OTHER_MODEL", path, "a second model, to list what differs"),

  graph: flag("--graph <file>", path, "the causal graph, as DAGitty, DOT or JSON"),
  tiers: flag("--tiers <A,B;C;D,E>", value.tiers, "instead of a graph: what comes before what. Earlier tiers may cause later ones, and members of one may share hidden causes"),
  order: flag("--order <A,B,C>", names, "instead of a graph: the variables, causes first"),
  protectedAttribute: flag("--protected <column>", names, "the column that holds the groups, or several"),
  baseline: flag("--baseline <value>", value.group, "the group everyone is adapted to; a value per protected column"),
  target: flag("--target <baseline|barycenter>", choice("baseline", "barycenter"), "barycenter moves everyone to the weighted middle of the groups, and needs no --baseline (default: baseline)"),
  strength: flag("--strength <0..1>", number(strengthRule), "how far people move, from 0 (as observed) to 1 (the full twin; default)"),
  outcome: flag("--outcome <column>", text, "the variable whose gap is reported"),
  positive: flag("--positive <value>", value.label, "the favorable level of the outcome (default: 1 or true)"),
  resolving: flag("--resolving <A,B>", names, "variables on which the attribute's effect is accepted"),
  fairEdges: flag("--fair-edge <A->B>", value.edges, "an edge along which the effect is accepted; repeatable"),
  spurious: flag("--spurious <keep|remove>", choice("keep", "remove"), "remove moves confounders too (default: keep)"),
  siblings: flag("--siblings <data|graph>", choice("data", "graph"), "data keeps together moved variables that the data link; graph follows the graph alone, and warns (default: data)"),
  from: flag("--from <value>", value.group, "the group that moves; a value per protected column"),
  to: flag("--to <value>", value.group, "the group that it moves to; a value per protected column"),
  columns: flag("--columns <A,B>", names, "instead of a graph: the columns that move, causes first"),

  id: flag("--id <column>", text, "the column that identifies people, so that a twin does not depend on row order"),
  weights: flag("--weights <column>", text, "the column of sampling weights"),
  counts: flag("--counts <column>", text, "the column of how many people each row stands for; rows are split where their twins differ"),
  rules: flag("--rule <condition>", value.texts, "a condition that every row and twin obeys, such as \"tenure <= age - 18\"; repeatable"),
  derive: flag("--derive <NAME=FORMULA>", value.texts, "a column to recompute for each twin, such as \"ratio = loan / income\"; repeatable"),
  missing: flag("--missing <policy>", choice("learn", "keep", "drop", "error"), "learn lets twins enter and leave blanks; keep also lets through new blanks where training saw none; or drop, or error (default: learn)"),
  kinds: flag("--kind <A,B=KIND>", value.kinds, "continuous, integer, binary, ordinal or nominal; repeatable"),
  levels: flag("--levels <A=LOW,HIGH>", value.levels, "a column's levels, lowest first; repeatable"),

  learner: flag("--learner <name|module>", learner, "forest (default), linear, neural, neighbors, ml-random-forest, or a module's path"),
  learnerOptions: flag("--learner-option <KEY=VALUE>", value.keyed<unknown>("a value for each option", value.readJsonValue), "an option of that learner, such as trees=200; repeatable"),
  learners: flag("--learner-for <A,B=LEARNER>", learnerPerVariable, "the learner of the named variables; repeatable"),
  plugins: flag("--learner <module>", learnerList, "a plug-in learner that the model was fitted with; repeatable"),
  categories: flag("--categories <rule>", choice("least-change", "ordered", "redraw"), "how unordered categories move: least-change (default), ordered or redraw"),
  seed: flag("--seed <n>", number(is.seed), "the seed (default: 1)"),
  drawSeed: flag("--draw-seed <n>", number(is.seed), "the seed of the draws that break ties (default: the seed)"),
  threads: flag("--threads <n>", number(runOptionRules.threads), "the most threads to use; never changes the result (default: the cores, up to 8)"),

  method: flag("--method <name>", choice("sequential", "gaussian", "exact", "sinkhorn"), "sequential (default), gaussian, exact or sinkhorn"),
  cost: flag("--cost <name>", choice("squared-euclidean", "gower"), "exact and sinkhorn: squared-euclidean (default) or gower"),
  standardize: flag("--standardize <true|false>", value.truth, "whether cost is in standard deviations (default: true for sinkhorn or with a nominal column)"),
  regularization: flag("--regularization <number>", number(is.number), "sinkhorn: the blur, in units of cost (default: from the costs)"),
  tolerance: flag("--tolerance <number>", number(is.number), "sinkhorn: the error in the margins at which to stop"),
  maxIterations: flag("--max-iterations <n>", number(is.whole(1)), "exact and sinkhorn: the most iterations"),

  adaptOutcome: flag("--adapt-outcome", toggle, "adapts the outcome too, which otherwise stays as it is"),
  unseen: flag("--unseen <error|flag>", choice("error", "flag"), "flag reads a level that training never saw as missing, and counts the row as outside (default: error)"),
  rejects: flag("--rejects <file>", path, "where bad rows go, instead of stopping the run"),
  merge: flag("--merge <file>", value.paths, "counts that --save-state saved, to add to these; repeatable"),
  saveState: flag("--save-state <file>", path, "saves the counts of all rows seen, for --merge"),
  chunkRows: flag("--chunk-rows <n>", number(is.whole(1, 1_000_000)), "the rows handled at a time; never changes the result (default: 2048)"),

  replicates: flag("--replicates <n>", number(is.whole(0)), "the number of replicates (default: 50)"),
  mode: flag("--mode <sample|quantile|both>", choice("sample", "quantile", "both"), "what varies: the training sample, the draws, or both (default)"),
  firstReplicate: flag("--first-replicate <n>", number(is.whole(0)), "the index to start from, to spread one bootstrap over several runs (default: 0)"),
  level: flag("--level <share>", number(is.fraction), "the level of the intervals (default: 0.95)"),
  outDir: flag("--out-dir <folder>", path, "where each replicate's files go; made if absent"),
  keepIndices: flag("--keep-indices", toggle, "also writes indices-*: the training rows drawn, from 0"),
  keepTraining: flag("--keep-training", toggle, "also writes training-*: those rows, adapted"),
  keepModels: flag("--keep-models", toggle, "also writes model-*.fair, for fair apply"),

  decompose: flag("--decompose", toggle, "splits the gap into direct, indirect, allowed, spurious and unremoved parts, with intervals"),
  balance: flag("--balance", toggle, "measures how far the groups still differ in each adapted variable, and whether twins can be told from real people"),
  sensitivity: flag("--sensitivity", toggle, "shows how the gap, the twins and a scorer's decisions change under other graphs, weaker ranks, a hidden cause and another seed"),
  otherGraphs: flag("--other-graph <file>", value.paths, "another graph for --sensitivity to try; repeatable"),
  report: flag("--report <file.html>", path, "writes a page with the assumptions, gaps, figures and checks"),
  reportTitle: flag("--report-title <text>", text, "the title of that page"),
  rows: flag("--rows <I,J>", value.numbers(is.whole(0)), "the people to show, by row index from 0"),
  ids: flag("--ids <A,B>", value.labels, "the people to show, by their value in the --id column"),
  folds: flag("--folds <n>", number(is.whole(2, 100)), "the folds that measure fit quality (default: 5)"),
  candidates: flag("--candidate <LEARNER:KEY=A,B>", candidates, "a learner to try, with any values to try for its options; repeatable (default: forest:leafSize=5,20, linear and neighbors)"),

  alpha: flag("--alpha <share>", number(is.fraction), "the chance, at most, of faulting a correct graph (default: 0.05)"),
  requiredEdges: flag("--required-edge <A->B>", value.edges, "an edge to keep whatever the data say, also as A<->B; repeatable"),
  forbiddenEdges: flag("--forbidden-edge <A->B>", value.edges, "an edge to leave out whatever the data say, also as A<->B; repeatable"),
  independencies: flag("--independencies", toggle, "lists the independencies that the graph implies"),
  graphFormat: flag("--format <dagitty|dot|json>", choice("dagitty", "dot", "json"), "converts the graph (default with --out: by extension, or else dagitty)"),
  figure: flag("--figure <file.svg>", path, "draws the graph, with roles, any path at fault and any missing edges"),

  scores: flag("--scores <column>", text, "the column of scores or decisions"),
  twinScores: flag("--twin-scores <column>", text, "the column of the same model's scores for the twins"),
  scorer: flag("--scorer <command>", text, "instead of --scores: a shell command that reads CSV on standard input and writes one score a line"),
  scorerTimeout: flag("--scorer-timeout <seconds>", number(is.whole(1, 86_400)), "how long the scorer may take over one batch (default: 600)"),
  favorable: flag("--favorable <high|low|VALUES>", value.labels, "which way is good: high scores (default), low ones as with a risk, or the decisions named, such as 1,2"),
  top: flag("--top <k>", number(is.whole(1)), "instead of a threshold: the k rows with the best scores get the favorable decision"),
  within: flag("--within <A,B>", names, "control columns: metrics are also given, and limits apply, among people who agree in them"),
  minGroup: flag("--min-group <n>", number(is.whole(1)), "a group of fewer rows is reported, but left out of the worst case and of limits (default: 1)"),
  bands: flag("--bands <A=CUT,CUT>", value.bands, "turns a numeric column into groups at rising cuts, such as age=25,40,60; repeatable"),
  draws: flag("--draws <n>", number(is.whole(1, 1000)), "draws each twin this often, to measure what hangs on the draw (default: 1)"),
  placebos: flag("--placebos <n>", number(is.whole(0, 100)), "the refits, on groups dealt again, that measure the noise of the twins (default: 5)"),
  reasons: flag("--reasons <file>", path, "writes each person's score, their twin's, and the share of each variable"),
  threshold: flag("--threshold <number>", number(is.number), "the least score that is high (default: 0.5 if all scores are from 0 to 1)"),
  bins: flag("--bins <n>", number(is.whole(1, 100)), "the bins of scores for calibration (default: 10)"),
  max: flag("--max <METRIC=LIMIT>", value.limits, "exits with 1 if the metric is larger or undefined; repeatable"),
  min: flag("--min <METRIC=LIMIT>", value.limits, "exits with 1 if the metric is smaller or undefined; repeatable"),

  controls: flag("--controls <A,B>", names, "the columns to hold equal, in the order in which they are added"),
  people: flag("--people <file>", path, "writes each person's expected value, its range, their shortfall and their raise"),

  test: flag("--test <file>", path, "test rows, which need no outcome"),
  testOut: flag("--test-out <file>", path, "where the adapted test rows go"),
  out: flag("--out <file>", path, "where the twins go (default: standard output)"),
  save: flag("--save <model>", path, "saves the model, for fair apply"),
  outsideColumn: flag("--outside-column <name>", text, "adds a column that names the variables in which a row lies outside the training range"),
  overwriteInput: flag("--overwrite-input", toggle, "allows an output to replace a file that the run reads"),
  json: flag("--json", toggle, "prints the summary as JSON on standard output, and nothing else there"),
  quiet: flag("--quiet", toggle, "prints no summary or progress; warnings remain"),

  na: flag("--na <[column=]tokens>", value.noValues, "words and codes that stand for no value, as in -9,Exempt for all columns or wage=999999 for one; repeatable"),
  where: flag("--where <condition>", value.condition, "reads only the rows that meet a condition, such as \"age >= 18 and status != 'withdrawn'\"; repeatable"),
  inputFormat: flag("--input-format <format>", choice(...FORMATS), "the format to read (default: by extension, or else by content)"),
  encoding: flag("--encoding <name>", text, "the encoding of a text table, such as windows-1252 (default: utf-8)"),
  delimiter: flag("--delimiter <character>", { ...text, fromText: (typed) => (/^(tab|\\t)$/.test(typed) ? "\t" : typed) }, "the character between cells, or tab (default: the one that fits)"),
  decimal: flag("--decimal <mark>", choice(".", ","), "the decimal mark, . or , (default: as the numbers show)"),
  headerLine: flag("--header-line <n>", number(is.whole(1)), "the line that holds the header (default: the first that is not a title)"),
  names: flag("--names <A,B>", value.names, "the columns' names, for a table without a header"),
  quotes: flag("--quotes <style>", choice("doubled", "backslash", "none"), "how a quoted cell holds a quote: doubled (default) or backslash; none if quotes are only text"),
  sheet: flag("--sheet <name>", text, "the sheet of a workbook (default: the first with a table)"),
  dateOrder: flag("--date-order <order>", choice("day-first", "month-first", "year-first"), "day-first, month-first or year-first, for dates such as 01/02/2024 (default: as the dates show, or as at fit time)"),
  format: flag("--format <format>", choice(...FORMATS), `the format to write: ${FORMATS.join(", ")} (default: by extension, or else as read)`),
  escapeFormulas: flag("--no-escape-formulas", { ...toggle, fromText: () => false }, "in CSV and TSV, puts no apostrophe before cells that a spreadsheet would run; in a config file, false"),
  types: flag("--type <A,B=TYPE>", value.keyed<"text" | "float64" | "int64" | "boolean">(`a type for each column, ${columnType.expected}`, String, columnType.accepts), "in Arrow and Parquet: text, float64, int64 or boolean; repeatable"),
};

export type Key = keyof typeof FLAGS;

/** The ways to give a graph. */
export const GRAPH_KEYS = ["graph", "tiers", "order"] as const;

/** The options of one run, from its flags and config files. */
export type Settings = { readonly [Name in Key]?: (typeof FLAGS)[Name] extends Flag<infer Value> ? Value : never };

/** Settings in which the named options are present. */
export type SettingsWith<Needed extends Key> = Settings & Required<Pick<Settings, Needed>>;

/** The flag without its argument, for messages. */
export function flagName(key: Key): string {
  return FLAGS[key].usage.split(" ")[0];
}
