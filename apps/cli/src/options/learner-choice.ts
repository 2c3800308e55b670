import { resolve } from "node:path";
import { is } from "@fair/core/internal";
import { isRecord, keyed, type ValueType } from "./values.js";

/** A built-in learner's name or a module's path, perhaps with options. */
export type LearnerChoice = string | { readonly name: string; readonly options?: Record<string, unknown> };

/** No built-in's name has a dot or a slash, so a misspelt name is never run as a file. */
export function isModulePath(name: string): boolean {
  return /[./\\]/.test(name);
}

export function expand(choice: LearnerChoice): Exclude<LearnerChoice, string> {
  return typeof choice === "string" ? { name: choice } : choice;
}

function isChoice(value: unknown): boolean {
  if (!isRecord(value)) return is.text.accepts(value);
  const { name, options = {}, ...others } = value;
  return is.text.accepts(name) && isRecord(options) && Object.keys(others).length === 0;
}

function locate(choice: LearnerChoice, folder: string): LearnerChoice {
  const { name, options } = expand(choice);
  return { name: isModulePath(name) ? resolve(folder, name) : name, options };
}

const EXPECTED = 'a name, a module\'s path, or an object with the keys "name" and "options"';

export const learner: ValueType<LearnerChoice> = {
  rule: { expected: EXPECTED, accepts: isChoice },
  fromText: (typed) => typed,
  fromConfig: locate,
};

export const learnerList: ValueType<LearnerChoice[]> = {
  rule: { expected: `a list, each ${EXPECTED}`, accepts: (value) => [value].flat().every(isChoice) },
  fromText: (typed, previous = []) => [...previous, typed],
  fromConfig: (choices, folder) => [choices].flat().map((choice) => locate(choice, folder)),
};

export const learnerPerVariable: ValueType<Record<string, LearnerChoice>> = {
  ...keyed<LearnerChoice>(`a learner for each variable: ${EXPECTED}`, (typed) => typed, isChoice),
  fromConfig: (choices, folder) =>
    Object.fromEntries(Object.entries(choices).map(([variable, choice]) => [variable, locate(choice, folder)])),
};
