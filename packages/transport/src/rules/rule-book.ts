// Rules and formulas, from their texts to expressions over a model's columns.
import type { ColumnSchema } from "@fair/core";
import { FairError } from "@fair/core";
import {
  conjuncts,
  constant,
  type Expression,
  operation,
  parseFormula,
  parseRule,
  plural,
  quote,
  quoteList,
  ruleError,
  type Scope,
  sizeOf,
  slotsOf,
  substitute,
} from "@fair/core/internal";
import type { Constraints, Layout, Rounding } from "../walk/records/layout.js";

/** A rule or formula. Columns are slots in the book's `names`. */
export interface Statement {
  readonly text: string;
  /** As written. */
  readonly expression: Expression;
  readonly slots: readonly number[];
  /** With formulas in place of the derived columns, and the columns that this reads. */
  readonly expanded: Expression;
  readonly bases: readonly number[];
}

export interface Formula extends Statement, Rounding {
  /** The column that it fills. */
  readonly slot: number;
}

export interface RuleBook {
  readonly names: readonly string[];
  /** Each after the formulas that it reads. */
  readonly formulas: readonly Formula[];
  readonly rules: readonly Statement[];
  /** What every twin must meet: the parts of the rules, and that each formula has a value. */
  readonly conditions: readonly Statement[];
}

/** Each is tried some hundred times for each row. A real data dictionary has a few dozen. */
const MOST_STATEMENTS = 200;
/** Formulas that each read the one before twice would otherwise double in size at every step. */
const MOST_OPERATIONS = 5000;

/** What a derived column holds: its formula, rounded as the training rows are. */
function asRecorded({ expanded, grid, isRounded }: Formula): Expression {
  if (!grid || !isRounded) return expanded;
  const [step, origin] = [grid.step, grid.origin].map((units) => constant(units / 10 ** grid.decimals));
  const place = operation("round", operation("/", operation("-", expanded, origin), step), constant(0));
  return operation("+", origin, operation("*", step, place));
}

function state(text: string, expression: Expression, formulas: readonly Formula[]): Statement {
  const expanded = substitute(expression, (slot) => {
    const formula = formulas.find((formula) => formula.slot === slot);
    return formula && asRecorded(formula);
  });
  if (sizeOf(expanded) > MOST_OPERATIONS) {
    throw ruleError(text, `with its derived columns written out, it has more than ${MOST_OPERATIONS} operations.`);
  }
  return { text, expression, slots: slotsOf(expression), expanded, bases: slotsOf(expanded) };
}

function orderFormulas(saved: Constraints["formulas"], scope: Scope, names: readonly string[]): Formula[] {
  let pending = saved.map((formula) => ({ ...formula, ...parseFormula(formula.text, scope) }));
  const repeated = pending.find(({ slot }, i) => pending.findIndex((other) => other.slot === slot) < i);
  if (repeated) throw ruleError(repeated.text, `${quote(names[repeated.slot])} already has a formula.`);
  const formulas: Formula[] = [];
  while (pending.length > 0) {
    const unfilled = pending.map(({ slot }) => slot);
    const next = pending.find(({ expression }) => !slotsOf(expression).some((slot) => unfilled.includes(slot)));
    if (!next) {
      const columns = quoteList(unfilled.map((slot) => names[slot]));
      throw ruleError(
        pending[0].text,
        `the formulas of ${columns} go in a circle. A column cannot be derived from itself.`,
      );
    }
    formulas.push({ ...next, ...state(next.text, next.expression, formulas) });
    pending = pending.filter((other) => other !== next);
  }
  return formulas;
}

/** Parses the texts against some columns. `schemaOf` is asked only for those that the texts name. */
export function compileRules(
  constraints: Constraints,
  columns: readonly string[],
  schemaOf: (name: string) => ColumnSchema,
): RuleBook {
  const count = constraints.rules.length + constraints.formulas.length;
  if (count > MOST_STATEMENTS) {
    const message = `There are ${plural(count, "rule")} and formulas, and there may be ${MOST_STATEMENTS}.`;
    throw new FairError("invalid-rule", message);
  }
  const [names, schemas]: [string[], ColumnSchema[]] = [[], []];
  const find: Scope["find"] = (name) => {
    const slot = names.includes(name) ? names.indexOf(name) : names.push(name) - 1;
    schemas[slot] ??= schemaOf(name);
    return { slot, schema: schemas[slot] };
  };
  const scope = { names: columns, find };
  const formulas = orderFormulas(constraints.formulas, scope, names);
  const rules = constraints.rules.map((text) => state(text, parseRule(text, scope), formulas));
  const idle = [...rules, ...formulas].find(({ slots }) => slots.length === 0);
  if (idle) throw ruleError(idle.text, "it reads no column.");
  const conditions = [
    ...rules.flatMap(({ text, expression }) => conjuncts(expression).map((part) => state(text, part, formulas))),
    ...formulas.map(({ text, expression }) => state(text, operation("defined", expression), formulas)),
  ];
  return { names, formulas, rules, conditions };
}

export const NO_RULES: RuleBook = { names: [], formulas: [], rules: [], conditions: [] };
const books = new WeakMap<Constraints, RuleBook>();

export function ruleBookOf({ constraints, protectedColumns, variables, bands = [] }: Layout): RuleBook {
  if (!constraints) return NO_RULES;
  const numbers = bands.map(({ name }): ColumnSchema => ({ name, kind: "continuous" }));
  const schemas = new Map([...protectedColumns, ...variables, ...numbers].map((schema) => [schema.name, schema]));
  const book =
    books.get(constraints) ??
    compileRules(constraints, [...schemas.keys()], (name) => schemas.get(name) as ColumnSchema);
  books.set(constraints, book);
  return book;
}

/** A rule or formula as a summary lists it. */
export interface StatedRule {
  /** As it was written. */
  readonly text: string;
  /** The columns that it names. A formula's own comes first. */
  readonly columns: readonly string[];
}

/** The parts of a summary that list a model's rules and formulas, where it has any. */
export function describeRules(layout: Layout): { rules?: StatedRule[]; derived?: StatedRule[] } {
  const { names, rules, formulas } = ruleBookOf(layout);
  const stated = (text: string, slots: readonly number[]): StatedRule => ({
    text,
    columns: slots.map((slot) => names[slot]),
  });
  return {
    ...(rules.length > 0 && { rules: rules.map(({ text, slots }) => stated(text, slots)) }),
    ...(formulas.length > 0 && { derived: formulas.map(({ text, slot, slots }) => stated(text, [slot, ...slots])) }),
  };
}
