// Every option of every command. A key is the option's name in a config file, and in the libraries where they have it.
import { is, runOptionRules } from "@fair/core/internal";
import { FORMATS } from "@fair/io";
import { learner, learnerList, learnerPerVariable } from "./learner-choice.js";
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
const columnType = is.oneOf("text", "float64", "int64", "boolean");

// biome-ignore format: one option to a line reads as a table
export const FLAGS = {
  data: flag("DATA", path, "the table to read, or - for standard input"),
  model: flag("MODEL", path, "a model saved by adapt or transport"),

  graph: flag("--graph <file>", path, "the causal graph, as DAGitty, DOT or JSON"),
  order: flag("--order <A,B,C>", names, "instead of a graph: the variables, causes first"),
  protectedAttribute: flag("--protected <column>", names, "the column that holds the groups, or several"),
  baseline: flag("--baseline <value>", value.group, "the group everyone is adapted to; a value per protected column"),
  outcome: flag("--outcome <column>", text, "the variable whose gap is reported"),
  positive: flag("--positive <value>", value.label, "the favorable level of the outcome (default: 1 or true)"),
  resolving: flag("--resolving <A,B>", names, "variables on which the attribute's effect is accepted"),
  fairEdges: flag("--fair-edge <A->B>", value.edges, "an edge along which the effect is accepted; repeatable"),
  spurious: flag("--spurious <keep|remove>", choice("keep", "remove"), "remove moves confounders too (default: keep)"),

  id: flag("--id <column>", text, "the column that identifies people, so that a twin does not depend on row order"),
  weights: flag("--weights <column>", text, "the column of sampling weights"),
  missing: flag("--missing <error|drop|keep>", choice("error", "drop", "keep"), "what to do with a missing cell (default: error)"),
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

  test: flag("--test <file>", path, "test rows, which need no outcome"),
  testOut: flag("--test-out <file>", path, "where the adapted test rows go"),
  out: flag("--out <file>", path, "where the twins go (default: standard output)"),
  save: flag("--save <model>", path, "saves the model, for fair apply"),
  overwriteInput: flag("--overwrite-input", toggle, "allows an output to replace a file that the run reads"),
  json: flag("--json", toggle, "prints the summary as JSON on standard output, and nothing else there"),
  quiet: flag("--quiet", toggle, "prints no summary or progress; warnings remain"),

  inputFormat: flag("--input-format <format>", choice(...FORMATS), "the format to read (default: by extension, or else by content)"),
  encoding: flag("--encoding <name>", text, "the encoding of a text table, such as windows-1252 (default: utf-8)"),
  delimiter: flag("--delimiter <character>", { ...text, fromText: (typed) => (/^(tab|\\t)$/.test(typed) ? "\t" : typed) }, "the character between cells, or tab (default: the one that fits)"),
  decimal: flag("--decimal <mark>", choice(".", ","), "the decimal mark, . or , (default: as the numbers show)"),
  headerLine: flag("--header-line <n>", number(is.whole(1)), "the line that holds the header (default: the first that is not a title)"),
  format: flag("--format <format>", choice(...FORMATS), `the format to write: ${FORMATS.join(", ")} (default: by extension, or else as read)`),
  escapeFormulas: flag("--escape-formulas", toggle, "in CSV and TSV, writes cells that a spreadsheet would run as text"),
  types: flag("--type <A,B=TYPE>", value.keyed<"text" | "float64" | "int64" | "boolean">(`a type for each column, ${columnType.expected}`, String, columnType.accepts), "in Arrow and Parquet: text, float64, int64 or boolean; repeatable"),
};

export type Key = keyof typeof FLAGS;

/** The options of one run, from its flags and config files. */
export type Settings = { readonly [Name in Key]?: (typeof FLAGS)[Name] extends Flag<infer Value> ? Value : never };

/** Settings in which the named options are present. */
export type SettingsWith<Needed extends Key> = Settings & Required<Pick<Settings, Needed>>;

/** The flag without its argument, for messages. */
export function flagName(key: Key): string {
  return FLAGS[key].usage.split(" ")[0];
}
