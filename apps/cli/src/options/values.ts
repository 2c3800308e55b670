// The types of the options' values. Each can be typed after a flag or written in a config file.
import { isAbsolute, join } from "node:path";
import type { KindDeclaration, Label } from "@fair/core";
import { bandsRule, is, noValuesRule, type OptionRule, parseCuts } from "@fair/core/internal";
import { splitAssignment, splitLists, splitNames } from "./names.js";

export interface ValueType<Value> {
  /** What the value must be, wherever it came from. */
  readonly rule: OptionRule;
  /** Reads what follows a flag. What it cannot read it returns as it is, for the rule to refuse. */
  fromText(text: string, previous: Value | undefined): unknown;
  /** Tidies a config file's value, which has passed the rule. Paths start from `folder`. */
  fromConfig?(value: Value, folder: string): Value;
  /** Whether entries from several sources add up by key, rather than replace one another. */
  readonly isKeyed?: boolean;
}

/** Stands for standard input or output in place of a path. */
export const PIPE = "-";

function pathFrom(folder: string, path: string): string {
  return path === PIPE || isAbsolute(path) ? path : join(folder, path);
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return is.object.accepts(value) && !Array.isArray(value);
}

export const text: ValueType<string> = { rule: is.text, fromText: (typed) => typed };

export const label: ValueType<Label> = { rule: is.label, fromText: (typed) => typed };

export const toggle: ValueType<boolean> = { rule: is.boolean, fromText: () => true };

export const truth: ValueType<boolean> = { rule: is.boolean, fromText: readJsonValue };

export const path: ValueType<string> = {
  rule: { expected: "a path", accepts: (value) => typeof value === "string" && value !== "" },
  fromText: (typed) => typed,
  fromConfig: (value, folder) => pathFrom(folder, value),
};

export function choice<const Choice extends string>(...choices: readonly Choice[]): ValueType<Choice> {
  return { rule: is.oneOf(...choices), fromText: (typed) => typed };
}

function readNumber(typed: string): unknown {
  return typed.trim() === "" || Number.isNaN(Number(typed)) ? typed : Number(typed);
}

export function number(rule: OptionRule): ValueType<number> {
  return { rule, fromText: readNumber };
}

/** A list, whose flag can be repeated. A config file may give a lone item without brackets. */
function list<Item>(item: OptionRule, read: (typed: string) => unknown[]): ValueType<Item[]> {
  return {
    rule: { expected: `a list, each ${item.expected}`, accepts: (value) => [value].flat().every(item.accepts) },
    fromText: (typed, previous = []) => [...previous, ...read(typed)],
    fromConfig: (value) => [value].flat(),
  };
}

export const paths: ValueType<string[]> = {
  ...list<string>(path.rule, (typed) => [typed]),
  fromConfig: (value, folder) => [value].flat().map((each) => pathFrom(folder, each)),
};

export const names: ValueType<string[]> = list(is.text, splitNames);

/** A config file has the text of the flag, or a list. */
export const tiers: ValueType<(string | string[])[]> = {
  rule: {
    expected: 'tiers of names, as in "sex,age; education; pay"',
    accepts: (value) => [value].flat(2).length > 0 && is.texts.accepts([value].flat(2)),
  },
  fromText: (typed, previous = []) => [...previous, ...splitLists(typed)],
  fromConfig: (value) => (typeof value === "string" ? splitLists(value) : value),
};

export const labels: ValueType<Label[]> = list(is.label, splitNames);

export function numbers(rule: OptionRule): ValueType<number[]> {
  return list(rule, (typed) => splitNames(typed).map(readNumber));
}

/** Left whole, since only the number of protected columns tells whether a comma is part of the value. */
export const group: ValueType<Label[]> = list(is.label, (typed) => [typed]);

/** Left whole, as commas may be part of a rule. */
export const texts: ValueType<string[]> = list(is.text, (typed) => [typed]);

/** A second flag narrows the first, where taking only the last would keep rows unnoticed. */
export const condition: ValueType<string> = {
  rule: is.text,
  fromText: (typed, previous) => (previous === undefined ? typed : `(${previous}) and (${typed})`),
};

export const edges: ValueType<(string | [string, string])[]> = list(
  { ...is.either(is.text, is.texts), expected: 'an edge such as "a->b"' },
  (typed) => [typed],
);

/** An object, whose flag is repeated as `NAMES=VALUE`. */
export function keyed<Item>(
  expected: string,
  read: (typed: string) => unknown,
  accepts: (value: unknown) => boolean = () => true,
): ValueType<Record<string, Item>> {
  return {
    isKeyed: true,
    rule: { expected, accepts: (value) => isRecord(value) && Object.values(value).every(accepts) },
    fromText(typed, previous = {}) {
      const [keys, value = ""] = splitAssignment(typed) ?? [];
      if (!keys) return typed;
      return { ...previous, ...Object.fromEntries(keys.map((key) => [key, read(value)])) };
    },
  };
}

const kindRule = is.oneOf("continuous", "integer", "binary", "ordinal", "nominal");

export const kinds: ValueType<Record<string, KindDeclaration>> = keyed(
  `a kind for each column, ${kindRule.expected}`,
  (typed) => typed.trim(),
  (value) => kindRule.accepts(value) || isRecord(value),
);

export const levels: ValueType<Record<string, Label[]>> = keyed(
  "a list of levels for each column",
  splitNames,
  is.list.accepts,
);

/** `-9,Exempt` holds for all columns, and `wage=999999` for one. */
export const noValues: ValueType<Record<string, string[]>> = {
  isKeyed: true,
  rule: noValuesRule,
  fromText(typed, previous = {}) {
    const [keys, value] = (!/^\s*[<>]=/.test(typed) && splitAssignment(typed)) || [["*"], typed];
    const known = new Map(Object.entries(previous));
    return {
      ...previous,
      ...Object.fromEntries(keys.map((key) => [key, [...(known.get(key) ?? []), ...splitNames(value)]])),
    };
  },
};

export const bands: ValueType<Record<string, number[]>> = { ...keyed(bandsRule.expected, parseCuts), rule: bandsRule };

export const limits: ValueType<Record<string, number>> = keyed(
  "a number for each metric",
  readNumber,
  is.number.accepts,
);

/** `200`, `true` and `[8,8]` are what they are in JSON, and anything else is text. */
export function readJsonValue(typed: string): unknown {
  try {
    return JSON.parse(typed);
  } catch {
    return typed;
  }
}
