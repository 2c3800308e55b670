import { dirname } from "node:path";
import { FairError, type Warning } from "@fair/core";
import { quote, quoteList, suggest } from "@fair/core/internal";
import { readText } from "../files/inputs.js";
import { FLAGS, type Flag, flagName, GRAPH_KEYS, type Key, type Settings } from "./flags.js";
import { isRecord } from "./values.js";

const KEYS = Object.keys(FLAGS) as Key[];
/** The deepest real setting, a grid of a network's layers, has 6 levels. Thousands would overflow the stack. */
const MOST_LEVELS = 32;

function isDeeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => isDeeperThan(levels - 1, inner));
}

function parse(text: string, path: string): Record<string, unknown> {
  let problem = 'It must be an object, such as { "seed": 1 }.';
  try {
    const parsed: unknown = JSON.parse(text);
    if (isDeeperThan(MOST_LEVELS, parsed)) problem = `Its values are nested more than ${MOST_LEVELS} levels deep.`;
    else if (isRecord(parsed)) return parsed;
  } catch (error) {
    const position = /at position (\d+)/.exec((error as Error).message)?.[1];
    const line = position && ` (line ${text.slice(0, Number(position)).split("\n").length})`;
    problem = `It is not valid JSON${line ?? ""}: ${(error as Error).message}.`;
  }
  throw new FairError("invalid-config", `Cannot read the config file ${JSON.stringify(path)}. ${problem}`);
}

function knownKey(name: string, path: string): Key {
  if (KEYS.includes(name as Key)) return name as Key;
  const ofFlag = KEYS.find((key) => flagName(key) === `--${name.replace(/^--/, "")}`);
  const hint = suggest(ofFlag ?? name, KEYS) || " Keys are listed in the reference of the commands.";
  throw new FairError(
    "unknown-option",
    `The config file ${JSON.stringify(path)} has the unknown key ${quote(name)}.${hint}`,
  );
}

/** The options in a config file that a command takes. Those of other commands are named in a warning. */
export async function readConfig(path: string, taken: readonly Key[]): Promise<[Settings, Warning[]]> {
  const settings: Record<string, unknown> = {};
  const unused: Key[] = [];
  for (const [name, value] of Object.entries(parse(await readText(path, "config file"), path))) {
    const key = knownKey(name, path);
    const { type }: Flag = FLAGS[key];
    if (!type.rule.accepts(value)) {
      const message = `${quote(key)} in ${JSON.stringify(path)} must be ${type.rule.expected}, but is ${JSON.stringify(value).slice(0, 200)}.`;
      throw new FairError("invalid-option", message);
    }
    if (taken.includes(key)) settings[key] = type.fromConfig?.(value, dirname(path)) ?? value;
    else unused.push(key);
  }
  const message = `This command does not use ${quoteList(unused, KEYS.length)} in ${JSON.stringify(path)}.`;
  return [settings, unused.length > 0 ? [{ code: "unused-option", message }] : []];
}

/** Later settings win. An option that is set per column or variable is overridden one entry at a time. */
export function mergeSettings(earlier: Settings, later: Settings): Settings {
  const merged: Record<string, unknown> = { ...earlier };
  // These name one thing in two ways, or belong to the learner that is being replaced.
  const causes = [...GRAPH_KEYS, "controls"] as const;
  if (causes.some((key) => later[key] !== undefined)) for (const key of causes) merged[key] = undefined;
  if (later.controls !== undefined) merged.resolving = undefined;
  if (later.scores !== undefined) Object.assign(merged, { scorer: undefined, scorerTimeout: undefined });
  if (later.scorer !== undefined) Object.assign(merged, { scores: undefined, twinScores: undefined });
  if (later.top !== undefined || later.threshold !== undefined)
    Object.assign(merged, { top: undefined, threshold: undefined });
  if (later.learner !== undefined) merged.learnerOptions = undefined;
  for (const [key, value] of Object.entries(later)) {
    merged[key] = FLAGS[key as Key].type.isKeyed ? { ...(merged[key] as object), ...(value as object) } : value;
  }
  return merged;
}
