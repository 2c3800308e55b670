// Gives a syntax tree its meaning over typed columns, and refuses what has none.
import { FairError } from "../errors.js";
import { cellNumber, looseLabel } from "../table/cells.js";
import { levelFinder, readColumn } from "../table/encode.js";
import type { ColumnSchema } from "../table/schema.js";
import { foldName } from "../table/table.js";
import { quote, quoteList, suggest, typeable } from "../wording.js";
import { type Arithmetic, constant, type Expression, operation } from "./expression.js";
import { BRACKET, IN, NOT_IN, parseSyntax, ruleError, type Syntax } from "./syntax.js";

/** The columns that a text may name. */
export interface Scope {
  readonly names: readonly string[];
  /** A column's schema, and its place among the values that the expression will be given. */
  find(name: string): { readonly schema: ColumnSchema; readonly slot: number };
  /** Tests for equality cell by cell, where a column's levels are not known beforehand. */
  equals?(name: string, other: string | number | { readonly name: string }): Expression;
}

/** A part of an expression. What a text or a category stands for depends on what it meets. */
type Term =
  | { readonly type: "number" | "truth"; readonly expression: Expression }
  | { readonly type: "column"; readonly expression: Expression; readonly schema: ColumnSchema }
  | { readonly type: "text"; readonly text: string };
type Binary = Extract<Syntax, { type: "BinaryExpression" }>;

/** The fewest and the most arguments of each function. */
// biome-ignore format: a table
const FUNCTIONS = new Map<string, readonly [number, number]>(Object.entries({
  abs: [1, 1], floor: [1, 1], ceil: [1, 1], sqrt: [1, 1], log: [1, 1], exp: [1, 1],
  round: [1, 2], min: [2, Number.POSITIVE_INFINITY], max: [2, Number.POSITIVE_INFINITY],
}));
const ORDERINGS = ["<", "<=", ">", ">="];
const ARITHMETIC = ["+", "-", "*", "/", "%", "**"];

const truth = (expression: Expression): Term => ({ type: "truth", expression });
const lookup = (table: number[], codes: Expression): Expression => ({ kind: "lookup", table, operands: [codes] });
const levelNumbers = (levels: readonly string[]): number[] => levels.map((level) => cellNumber(looseLabel(level)));
const levelsOf = (term: Term): readonly string[] | undefined =>
  term.type === "column" ? term.schema.levels : undefined;
const hasWords = (term: Term): boolean => levelNumbers(levelsOf(term) ?? []).some(Number.isNaN);

/** jsep binds a prefix tightest, but people read `not a > b` as `not (a > b)`, and `-x ^ 2` as `-(x ^ 2)`. */
function loosenPrefixes(node: Syntax): Syntax {
  if (node.type !== "BinaryExpression" || node.operator === "&&" || node.operator === "||") return node;
  const left = loosenPrefixes(node.left);
  const isLoose = left.type === "UnaryExpression" && (left.operator === "!" || left.operator + node.operator === "-**");
  return isLoose ? { ...left, argument: { ...node, left: left.argument } } : node;
}

class Reader {
  private readonly words: readonly string[];
  readonly tree: Syntax;

  constructor(
    private readonly text: string,
    private readonly scope: Scope,
    start: number = 0,
  ) {
    ({ tree: this.tree, names: this.words } = parseSyntax(text, start, scope.names));
  }

  refuse(problem: string): never {
    throw ruleError(this.text, problem);
  }

  private word(placeholder: string): string {
    return this.words[Number(placeholder.slice(1))];
  }

  /** As in a graph, a name finds the one column that differs from it only by case. */
  column(written: string): Extract<Term, { type: "column" }> {
    const { names } = this.scope;
    const alike = names.filter((name) => foldName(name) === foldName(written));
    const name = alike.length === 1 ? alike[0] : written;
    if (!names.includes(name)) {
      const hint = `${suggest(name, names.map(typeable))} A level goes in quotes, as in job == 'clerk'.`;
      const message = `Cannot use ${quote(this.text)}: the data has no column ${quote(name)}.${hint}`;
      throw new FairError("unknown-column", message, { column: name });
    }
    const { schema, slot } = this.scope.find(name);
    return { type: "column", schema, expression: { kind: "column", slot } };
  }

  number(term: Term): Expression {
    if (term.type === "text") return this.number(this.column(term.text));
    if (term.type !== "column" || !term.schema.levels) return term.expression;
    const { name, levels } = term.schema;
    if (!hasWords(term)) return lookup(levelNumbers(levels), term.expression);
    this.refuse(`${quote(name)} holds words, not numbers. Compare it with one of ${quoteList(levels)}.`);
  }

  condition(term: Term): Expression {
    if (term.type === "truth" || (term.type === "column" && term.schema.kind === "binary")) return this.number(term);
    this.refuse('it needs a condition, such as "a <= b", where it has a value.');
  }

  /** What a text stands for in a column: a level's code, or a value as the column spells it. */
  private cell(schema: ColumnSchema, text: string): number {
    return readColumn({ columns: [{ name: schema.name, cells: [text] }], rowCount: 1 }, schema).values[0];
  }

  /** A term on the scale of a column: as its level codes, if it has levels. */
  onScaleOf(schema: ColumnSchema, term: Term): Expression {
    const { name, levels } = schema;
    if (term.type === "text") {
      const value = this.cell(schema, term.text);
      if (!Number.isNaN(value)) return constant(value);
      if (!levels || this.scope.names.includes(term.text)) return this.onScaleOf(schema, this.column(term.text));
      const hint = suggest(term.text, levels) || ` Its levels are ${quoteList(levels)}.`;
      this.refuse(`${quote(name)} has no level ${quote(term.text)}.${hint}`);
    }
    if (!levels) return this.number(term);
    const others = levelsOf(term);
    if (others) return lookup(others.map(levelFinder(levels)), term.expression);
    if (term.expression.kind === "number")
      return this.onScaleOf(schema, { type: "text", text: `${term.expression.value}` });
    this.refuse(`${quote(name)} holds words, not numbers. Compare it with one of ${quoteList(levels)}.`);
  }

  private onOneScale(left: Term, right: Term, isOrdering: boolean): [Expression, Expression] {
    const setsScale = (term: Term, other: Term): boolean =>
      term.type === "column" && (hasWords(term) || (other.type === "text" && !this.scope.names.includes(other.text)));
    if (left.type === "column" && setsScale(left, right)) {
      if (isOrdering && hasWords(left) && left.schema.kind !== "ordinal") {
        this.refuse(`the levels of ${quote(left.schema.name)} have no order. Declare them, lowest first.`);
      }
      return [left.expression, this.onScaleOf(left.schema, right)];
    }
    if (setsScale(right, left)) return this.onOneScale(right, left, isOrdering).reverse() as [Expression, Expression];
    if (left.type === "text") return this.onOneScale(this.column(left.text), right, isOrdering);
    if (left.type === "truth" || right.type === "truth") return [this.condition(left), this.condition(right)];
    return [this.number(left), this.number(right)];
  }

  private cellsEqual(left: Term, right: Term): Expression | undefined {
    if (left.type !== "column") {
      if (right.type === "column") return this.cellsEqual(right, left);
      return left.type === "text" ? this.cellsEqual(this.column(left.text), right) : undefined;
    }
    if (right.type === "text") return this.scope.equals?.(left.schema.name, right.text);
    if (right.type === "column") return this.scope.equals?.(left.schema.name, right.schema);
    const { expression } = right;
    return expression.kind === "number" ? this.scope.equals?.(left.schema.name, expression.value) : undefined;
  }

  private compare(operator: string, left: Term, right: Term): Expression {
    if (operator === "!=") return operation("not", this.compare("==", left, right));
    const equal = operator === "==" && this.scope.equals && this.cellsEqual(left, right);
    if (equal) return equal;
    const [a, b] = this.onOneScale(left, right, ORDERINGS.includes(operator));
    if (operator[0] === ">") return operation(operator === ">" ? "<" : "<=", b, a);
    return operation(operator as "<" | "<=" | "==", a, b);
  }

  private members(list: Syntax): Term[] {
    const inner = list.type === "UnaryExpression" && list.operator === BRACKET ? list.argument : list;
    const members =
      inner.type === "ArrayExpression"
        ? inner.elements
        : inner.type === "SequenceExpression"
          ? inner.expressions
          : [inner];
    if (members.length === 0 || members.includes(null)) this.refuse('"in" needs a list, as in job in ["a", "b"].');
    return members.map((member) => this.term(member as Syntax));
  }

  private binary({ operator, left, right }: Binary): Term {
    if (ORDERINGS.includes(operator) && left.type === "BinaryExpression" && ORDERINGS.includes(left.operator)) {
      const link = this.compare(operator, this.term(left.right), this.term(right));
      return truth(operation("and", this.condition(this.term(left)), link));
    }
    const first = this.term(left);
    if (operator === IN || operator === NOT_IN) {
      if (first.type === "truth") this.refuse('"in" needs a value before it.');
      const isAmong = operation("or", ...this.members(right).map((member) => this.compare("==", first, member)));
      return truth(operator === IN ? isAmong : operation("not", isAmong));
    }
    const second = this.term(right);
    if (operator === "&&" || operator === "||") {
      return truth(operation(operator === "&&" ? "and" : "or", this.condition(first), this.condition(second)));
    }
    if (!ARITHMETIC.includes(operator)) return truth(this.compare(operator, first, second));
    return { type: "number", expression: operation(operator as Arithmetic, this.number(first), this.number(second)) };
  }

  private call(callee: Syntax, given: readonly Syntax[]): Term {
    const name = callee.type === "Identifier" ? this.word(callee.name).toLowerCase() : "";
    const [fewest, most] =
      FUNCTIONS.get(name) ??
      this.refuse(`there is no function ${quote(name)}. There are ${quoteList([...FUNCTIONS.keys()])}.`);
    if (given.length < fewest || given.length > most) this.refuse(`${name}() has the wrong number of arguments.`);
    const [first, ...others] = given.map((node) => this.number(this.term(node)));
    const kind = name as Arithmetic;
    if (most > 2)
      return { type: "number", expression: others.reduce((all, next) => operation(kind, all, next), first) };
    const decimals = others[0] ?? constant(0);
    if (decimals.kind !== "number" || !Number.isInteger(decimals.value))
      this.refuse("round() needs a whole number of decimals.");
    return { type: "number", expression: kind === "round" ? operation(kind, first, decimals) : operation(kind, first) };
  }

  private prefixed(operator: string, operand: Term): Term {
    if (operator === BRACKET) return operand;
    if (operator === "!") return truth(operation("not", this.condition(operand)));
    const [sign, size] = [operator === "-" ? -1 : 1, this.number(operand)];
    const expression = size.kind === "number" ? constant(sign * size.value) : operation("*", constant(sign), size);
    return { type: "number", expression };
  }

  term(written: Syntax): Term {
    const node = loosenPrefixes(written);
    switch (node.type) {
      case "Literal":
        if (typeof node.value === "string") return { type: "text", text: this.word(node.value) };
        return { type: typeof node.value === "boolean" ? "truth" : "number", expression: constant(Number(node.value)) };
      case "Identifier":
        return this.column(this.word(node.name));
      case "UnaryExpression":
        return this.prefixed(node.operator, this.term(node.argument));
      case "BinaryExpression":
        return this.binary(node);
      case "CallExpression":
        return this.call(node.callee, node.arguments);
      case "ConditionalExpression": {
        const branches = [node.consequent, node.alternate].map((branch) => this.term(branch));
        const test = this.condition(this.term(node.test));
        const type = branches.every((branch) => branch.type === "truth") ? "truth" : "number";
        return { type, expression: operation("if", test, ...branches.map((branch) => this.number(branch))) };
      }
      default:
        this.refuse(
          "it must be one expression. Check for a misspelt column, a missing operator, or a comma in a number.",
        );
    }
  }

  /** The right side of a formula, in the values or level codes of the column that it fills. */
  valueFor(schema: ColumnSchema, node: Syntax): Expression {
    if (!schema.levels) return this.onScaleOf(schema, this.term(node));
    if (node.type === "UnaryExpression" && node.operator === BRACKET) return this.valueFor(schema, node.argument);
    if (node.type === "ConditionalExpression") {
      const branches = [node.consequent, node.alternate].map((branch) => this.valueFor(schema, branch));
      return operation("if", this.condition(this.term(node.test)), ...branches);
    }
    const term = this.term(node);
    const numbers = levelNumbers(schema.levels);
    if (term.type === "text" || numbers.some(Number.isNaN)) return this.onScaleOf(schema, term);
    return { kind: "level", table: numbers, operands: [this.number(term)] };
  }
}

/** The condition that a rule states. */
export function parseRule(text: string, scope: Scope): Expression {
  const reader = new Reader(text, scope);
  return reader.condition(reader.term(reader.tree));
}

/** The column that "name = formula" fills, and its formula. */
export function parseFormula(text: string, scope: Scope): { slot: number; expression: Expression } {
  const equals = /(?<![<>!=])=(?!=)/.exec(text)?.index ?? 0;
  const left = text.slice(0, equals).trim();
  if (!left) throw ruleError(text, 'a derived column is written as "name = formula", with one "=".');
  const reader = new Reader(text, scope, equals + 1);
  const { schema, slot } = scope.find(reader.column(left.replace(/^([`"'])(.*)\1$/s, "$2")).schema.name);
  return { slot, expression: reader.valueFor(schema, reader.tree) };
}
