import { FairError } from "./errors.js";
import { quote, quoteList, suggest } from "./wording.js";

/** What one option must be. */
export interface OptionRule {
  readonly expected: string;
  readonly accepts: (value: unknown) => boolean;
  readonly required?: boolean;
}

/** One rule for each key of an options type, so that the compiler notices an option without one. */
export type OptionRules<Options> = { readonly [Key in keyof Options]-?: OptionRule };

interface RuleLibrary {
  readonly text: OptionRule;
  readonly texts: OptionRule;
  readonly label: OptionRule;
  readonly boolean: OptionRule;
  readonly number: OptionRule;
  readonly positive: OptionRule;
  readonly fraction: OptionRule;
  readonly seed: OptionRule;
  readonly function: OptionRule;
  readonly object: OptionRule;
  readonly list: OptionRule;
  whole(least: number, most?: number): OptionRule;
  oneOf(...choices: readonly string[]): OptionRule;
  either(...rules: readonly OptionRule[]): OptionRule;
  required(rule: OptionRule): OptionRule;
}

const isText = (value: unknown): boolean => typeof value === "string";
const isNumber = (value: unknown): value is number => Number.isFinite(value);

export const is: RuleLibrary = {
  text: { expected: "text", accepts: isText },
  texts: { expected: "a list of names", accepts: (value) => Array.isArray(value) && value.every(isText) },
  label: {
    expected: "text, a number or a boolean",
    accepts: (value) => ["string", "number", "boolean", "bigint"].includes(typeof value),
  },
  boolean: { expected: "true or false", accepts: (value) => typeof value === "boolean" },
  number: { expected: "a finite number", accepts: isNumber },
  positive: { expected: "a positive number", accepts: (value) => isNumber(value) && value > 0 },
  fraction: { expected: "a number between 0 and 1", accepts: (value) => isNumber(value) && value > 0 && value < 1 },
  seed: { expected: "a whole number", accepts: Number.isSafeInteger },
  function: { expected: "a function", accepts: (value) => typeof value === "function" },
  object: { expected: "an object", accepts: (value) => typeof value === "object" && value !== null },
  list: { expected: "a list", accepts: Array.isArray },
  whole: (least, most = Number.MAX_SAFE_INTEGER) => ({
    expected: `a whole number ${most === Number.MAX_SAFE_INTEGER ? `of at least ${least}` : `from ${least} to ${most}`}`,
    accepts: (value) => isNumber(value) && Number.isInteger(value) && value >= least && value <= most,
  }),
  oneOf: (...choices) => ({
    expected: `one of ${quoteList(choices)}`,
    accepts: (value) => choices.includes(value as string),
  }),
  either: (...rules) => ({
    expected: rules.map((rule) => rule.expected).join(", or "),
    accepts: (value) => rules.some((rule) => rule.accepts(value)),
  }),
  required: (rule) => ({ ...rule, required: true }),
};

export const runOptionRules: Record<"threads" | "onProgress" | "signal", OptionRule> = {
  threads: is.whole(1, 256),
  onProgress: is.function,
  signal: is.object,
};

/** Refuses unknown, absent and ill-typed options. `owner` names the function in the message. */
export function checkOptions<Options extends object>(
  owner: string,
  options: Options,
  rules: OptionRules<Options>,
): void {
  if (!is.object.accepts(options) || Array.isArray(options)) {
    throw new FairError("invalid-option", `${owner} takes its options as an object, but got ${quote(options)}.`);
  }
  const known = Object.keys(rules);
  for (const key of Object.keys(options)) {
    if (known.includes(key)) continue;
    const hint = suggest(key, known) || (known.length > 0 ? ` Its options are ${quoteList(known, 40)}.` : "");
    throw new FairError("unknown-option", `${owner} has no option ${quote(key)}.${hint}`);
  }
  for (const key of known) {
    const rule = rules[key as keyof Options];
    const value = options[key as keyof Options];
    if (value === undefined && rule.required) {
      throw new FairError("missing-option", `${owner} needs the option ${quote(key)}: ${rule.expected}.`);
    }
    if (value !== undefined && !rule.accepts(value)) {
      const message = `The option ${quote(key)} of ${owner} must be ${rule.expected}, but is ${quote(value)}.`;
      throw new FairError("invalid-option", message);
    }
  }
}
