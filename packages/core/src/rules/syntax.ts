// From a person's text to jsep's syntax tree. jsep's operators are global to the program, so none is added to it:
// the text is respelled in the operators that it already has.

import jsepModule from "jsep";
import { FairError } from "../errors.js";
import { quote, typeable } from "../wording.js";

/** Many times the longest real rule. It also bounds the depth of the tree, and so of every recursion over it. */
const MOST_CHARACTERS = 1000;

/** The part of jsep's tree that respelled text can give. */
export type Syntax =
  | { readonly type: "Literal"; readonly value: number | string | boolean }
  | { readonly type: "Identifier"; readonly name: string }
  | { readonly type: "UnaryExpression"; readonly operator: string; readonly argument: Syntax }
  | { readonly type: "BinaryExpression"; readonly operator: string; readonly left: Syntax; readonly right: Syntax }
  | {
      readonly type: "ConditionalExpression";
      readonly test: Syntax;
      readonly consequent: Syntax;
      readonly alternate: Syntax;
    }
  | { readonly type: "CallExpression"; readonly callee: Syntax; readonly arguments: readonly Syntax[] }
  | { readonly type: "ArrayExpression"; readonly elements: readonly (Syntax | null)[] }
  | { readonly type: "SequenceExpression"; readonly expressions: readonly Syntax[] }
  | { readonly type: "Compound" | "MemberExpression" };

/** Stands before each bracket, which jsep would otherwise drop: `(-x) ^ 2` is not `-x ^ 2`. */
export const BRACKET = "~";
/** These two bind as `in` should: after arithmetic, before comparisons. */
export const IN = ">>";
export const NOT_IN = "<<";

// biome-ignore format: one line for each kind of operator
const SPELLINGS = new Map(Object.entries({
  and: "&&", "&": "&&", or: "||", "|": "||", not: "!", in: IN, "not in": NOT_IN,
  "=": "==", "===": "==", "!==": "!=", "<>": "!=", "≠": "!=", "≤": "<=", "≥": ">=",
  "^": "**", "×": "*", "÷": "/", "−": "-", "–": "-", true: "true", false: "false",
}));

const WORD_CHARACTER = /[\p{L}\p{M}\p{N}_$.]/u;
const NUMBER = /^(\d+\.?\d*|\.\d+)(e[+-]?\d+)?(?![\p{L}\p{N}_.])/iu;
const QUOTED = /^(?:"([^"]*)"|'([^']*)'|[“„]([^”“]*)[”“]|‘([^’]*)’|`([^`]*)`)/;
const WORD = new RegExp(`^(not\\s+in(?!${WORD_CHARACTER.source})|${WORD_CHARACTER.source}+)`, "iu");
const SYMBOL = /^([=!]==?|<[=>]|>=|&&|\|\||\*\*|[-+*/%^<>=!&|?:,()[\]≠≤≥×÷−–])/;

export function ruleError(text: string, problem: string): FairError {
  return new FairError("invalid-rule", `Cannot use ${quote(text)}: ${problem}`);
}

/** The longest column name that the text starts with, so that "hours per week" and "capital-gain" need no quotes. */
function leadingColumn(text: string, columns: readonly string[]): string | undefined {
  const fits = (name: string): boolean => text.startsWith(name) && !WORD_CHARACTER.test(text[name.length] ?? "");
  const longest = columns.filter(fits).sort((a, b) => b.length - a.length)[0];
  return longest && /\p{L}/u.test(longest) && !SPELLINGS.has(longest) ? longest : undefined;
}

/** A parsed text. Each identifier and quoted text is `$` and a place in `names`. */
export interface Parsed {
  readonly tree: Syntax;
  readonly names: readonly string[];
}

function respell(text: string, start: number, columns: readonly string[]): { source: string; names: string[] } {
  const [tokens, names]: string[][] = [[], []];
  const name = (word: string): string => `$${names.push(word) - 1}`;
  const nextToken = (rest: string): [written: string, token: string] => {
    const quoted = QUOTED.exec(rest);
    if (quoted) return [quoted[0], rest[0] === "`" ? name(quoted[5]) : `"${name(quoted[0].slice(1, -1))}"`];
    const column = leadingColumn(rest, columns);
    if (column) return [column, name(column)];
    const number = NUMBER.exec(rest)?.[0];
    if (number) return [number, number];
    const word = WORD.exec(rest)?.[0];
    if (word) return [word, SPELLINGS.get(word.toLowerCase().replace(/\s+/, " ")) ?? name(word)];
    const symbol = SYMBOL.exec(rest)?.[0];
    if (symbol === "(") return [symbol, tokens.at(-1)?.startsWith("$") ? symbol : `${BRACKET}(`];
    if (symbol) return [symbol, SPELLINGS.get(symbol) ?? symbol];
    throw ruleError(
      text,
      /["'`“„‘]/.test(rest[0]) ? "a quote is not closed." : `${quote(rest[0])} has no meaning here.`,
    );
  };
  for (let rest = text.slice(start).trim(); rest !== ""; ) {
    const [written, token] = nextToken(rest);
    tokens.push(token);
    rest = rest.slice(written.length).trimStart();
  }
  return { source: tokens.join(" "), names };
}

/** Parses a text from `start` on, for a table with these columns. Nothing in it is ever run as code. */
export function parseSyntax(text: string, start: number, columns: readonly string[]): Parsed {
  if (text.length > MOST_CHARACTERS) {
    throw ruleError(text, `it has ${text.length} characters, and may have ${MOST_CHARACTERS}. Split it into several.`);
  }
  const { source, names } = respell(text, start, [...columns, ...columns.map(typeable)]);
  try {
    return { tree: (jsepModule as unknown as (source: string) => Syntax)(source), names };
  } catch (error) {
    const { description = "" } = error as { description?: string };
    const isBracket = /[()[\]]/.test(description);
    throw ruleError(text, isBracket ? "its brackets or commas do not match." : "an operator lacks a value beside it.");
  }
}
