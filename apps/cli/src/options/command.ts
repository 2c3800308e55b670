import { FairError } from "@fair/core";
import type { Terminal } from "../terminal/terminal.js";
import { FLAGS, flagName, type Key, type Settings } from "./flags.js";

export const FAILED = 1;
export const BAD_INPUT = 2;

/** What reading and writing add to a command's summary, as they go. */
export interface FileCounts {
  where?: Partial<Record<"data" | "test", { readonly kept: number; readonly leftOut: number }>>;
  escapedCells?: number;
}

/** One run of a command. */
export interface Session<Given extends Settings = Settings> extends Terminal {
  readonly settings: Given;
  /** The settings that came from the command line itself. */
  readonly typed: Settings;
  /** The config files that the settings came from. */
  readonly configs: readonly string[];
  readonly counts: FileCounts;
}

/** What a command takes. Its code is loaded only when it runs, so that start-up stays quick. */
export interface CommandDefinition {
  readonly name: string;
  readonly summary: string;
  /** Positional arguments, in order. One that has a flag too is skipped when the flag is given. */
  readonly arguments: readonly Key[];
  /** Flags, under the headings of the help. */
  readonly flags: Readonly<Record<string, readonly Key[]>>;
  readonly required: readonly Key[];
  /** Help for the options that mean something particular here. */
  readonly help?: Readonly<Partial<Record<Key, string>>>;
  readonly examples: readonly string[];
  /** The action may return an exit status other than 0. */
  load(): Promise<(session: Session<never>) => Promise<unknown>>;
}

/** Refuses options that would have no effect, because `needed` is absent. */
export function requireWith(settings: Settings, needed: Key, ...dependents: Key[]): void {
  const stray = dependents.find((key) => settings[key] !== undefined);
  if (stray && settings[needed] === undefined) {
    throw new FairError("missing-option", `${flagName(stray)} needs ${flagName(needed)}.`);
  }
}

/** How a command takes an option: one that is a flag elsewhere may be only an argument here. */
export function usageIn(command: CommandDefinition, key: Key): string {
  const { usage } = FLAGS[key];
  const isFlag = Object.values(command.flags).flat().includes(key);
  return usage.startsWith("--") && !isFlag ? key.toUpperCase() : usage;
}

export function keysOf(command: CommandDefinition): Key[] {
  return [...command.arguments, ...Object.values(command.flags).flat()];
}
