import { resolve } from "node:path";
import { is } from "@fair/core/internal";
import { splitNames } from "./names.js";
import { isRecord, keyed, readJsonValue, type ValueType } from "./values.js";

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
  const { name, ...rest } = expand(choice);
  return { name: isModulePath(name) ? resolve(folder, name) : name, ...rest };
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

/** A learner to try, perhaps with several values for some of its options. */
export type CandidateChoice = string | (Exclude<LearnerChoice, string> & { readonly grid?: Record<string, unknown[]> });

function isCandidate(value: unknown): boolean {
  if (!isRecord(value)) return isChoice(value);
  const { grid = {}, ...choice } = value;
  return isChoice(choice) && isRecord(grid) && Object.values(grid).every(is.list.accepts);
}

/** Reads `forest:leafSize=5,20:trees=100`. A value may be JSON, as in `layers=[8],[8,8]`. */
function readCandidate(typed: string): CandidateChoice {
  const [name, ...parts] = typed.split(/:(?=\w+=)/);
  const grid = parts.map((part) => {
    const [key, values] = part.split(/=(.*)/s);
    const parsed = readJsonValue(`[${values}]`);
    return [key, Array.isArray(parsed) ? parsed : splitNames(values).map(readJsonValue)];
  });
  return { name, grid: Object.fromEntries(grid) };
}

export const candidates: ValueType<CandidateChoice[]> = {
  rule: {
    expected: `a list, each ${EXPECTED} or "grid"`,
    accepts: (value) => [value].flat().every(isCandidate),
  },
  fromText: (typed, previous = []) => [...previous, readCandidate(typed)],
  fromConfig: learnerList.fromConfig,
};
