import { FairError } from "@fair/core";
import { quote, warningLines } from "@fair/core/internal";
import { Command, Option } from "commander";
import { COMMANDS } from "./commands/definitions.js";
import { type CommandDefinition, keysOf, usageIn } from "./options/command.js";
import { mergeSettings, readConfig } from "./options/config-file.js";
import { FLAGS, type Flag, GRAPH_KEYS, type Key, type Settings } from "./options/flags.js";
import { arrangeHelp } from "./options/help.js";
import { withRemedies } from "./options/remedies.js";
import { printableLines, type Terminal, tell } from "./terminal/terminal.js";
import { VERSION } from "./version.js";

/** Reads what was typed for an option into `typed`. */
function take(typed: Record<string, unknown>, key: Key, text: string): void {
  const { type, usage }: Flag = FLAGS[key];
  typed[key] = type.fromText(text, typed[key]);
  if (type.rule.accepts(typed[key])) return;
  throw new FairError("invalid-option", `${usage} must be ${type.rule.expected}, but is ${quote(text)}.`);
}

function takeArguments(typed: Record<string, unknown>, definition: CommandDefinition, texts: readonly string[]): void {
  const isTyped = (key: Key): boolean => (key === "graph" ? GRAPH_KEYS : [key]).some((one) => one in typed);
  const open = definition.arguments.filter((key) => !isTyped(key));
  if (texts.length > open.length) {
    throw new FairError("invalid-option", `There is one argument too many: ${quote(texts[open.length])}.`);
  }
  for (const [index, text] of texts.entries()) take(typed, open[index], text);
}

async function gatherSettings(
  definition: CommandDefinition,
  configs: readonly string[],
  typed: Settings,
  terminal: Terminal,
): Promise<Settings> {
  let settings: Settings = {};
  for (const path of configs) {
    const [found, warnings] = await readConfig(path, keysOf(definition));
    tell(terminal, warningLines(warnings));
    settings = mergeSettings(settings, found);
  }
  settings = mergeSettings(settings, typed);
  // Of two variables only the first can move the other. Among more, a guess could protect the wrong one.
  if (definition.required.includes("protectedAttribute") && settings.order?.length === 2) {
    settings = { protectedAttribute: settings.order.slice(0, 1), ...settings };
  }
  const absent = definition.required.filter((key) => [settings[key] ?? []].flat().length === 0);
  if (absent.length === 0) return settings;
  const needs = absent
    .map((key) => `${usageIn(definition, key).split(" ")[0]} (${definition.help?.[key] ?? FLAGS[key].help})`)
    .join(" and ");
  throw new FairError("missing-option", `fair ${definition.name} needs ${needs}. See fair ${definition.name} --help.`);
}

function define(
  command: Command,
  definition: CommandDefinition,
  terminal: Terminal,
  onEnd: (result: unknown) => void,
): void {
  const typed: Record<string, unknown> = {};
  const configs: string[] = [];
  const helpOf = (key: Key): string =>
    `${definition.help?.[key] ?? FLAGS[key].help}${definition.required.includes(key) ? " (required)" : ""}`;
  for (const key of definition.arguments)
    command.argument(`[${key.replace(/[A-Z]/g, "_$&").toUpperCase()}]`, helpOf(key));
  command.option("--config <file>", "a JSON file of options, which flags override; repeatable", (path) =>
    configs.push(path),
  );
  for (const [heading, keys] of Object.entries(definition.flags)) {
    for (const key of keys) {
      const option = new Option(FLAGS[key].usage, helpOf(key)).helpGroup(`${heading}:`);
      command.addOption(option).on(`option:${option.name()}`, (text = "") => take(typed, key, text));
      if (!option.negate) continue;
      // The opposite of a --no- flag overrides a config file.
      const opposite = new Option(option.flags.replace("--no-", "--")).hideHelp();
      command.addOption(opposite).on(`option:${opposite.name()}`, () => Object.assign(typed, { [key]: true }));
    }
  }
  arrangeHelp(command.description(definition.summary), definition);
  command.action(async () => {
    takeArguments(typed, definition, command.args);
    const settings = await gatherSettings(definition, configs, typed, terminal);
    const action = await definition.load();
    try {
      onEnd(await action(Object.assign(Object.create(terminal), { settings, configs, typed, counts: {} })));
    } catch (error) {
      throw withRemedies(error, keysOf(definition));
    }
  });
}

/** The parser of one command line. `onEnd` gets what the command returned. */
export function createProgram(terminal: Terminal, onEnd: (result: unknown) => void): Command {
  const [{ name, examples }] = COMMANDS;
  const program = new Command("fair")
    .description("What would this person's record be, had they been in another group?")
    .version(VERSION)
    .addHelpText("after", `\nExample:\n  fair ${name} ${examples[0]}\n\nEach command has its own --help.`)
    .exitOverride()
    .configureOutput({
      writeOut: (text) => terminal.stdout.write(text),
      writeErr: (text) => terminal.stderr.write(text),
      outputError: (text, write) => write(printableLines(text.replace(/^error:/, "fair:"))),
    });
  for (const definition of COMMANDS) define(program.command(definition.name), definition, terminal, onEnd);
  return program;
}
