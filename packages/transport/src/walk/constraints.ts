// What rules and formulas change in the plan: which columns are read, which are fitted, and in what order.
import { type ColumnSchema, FairError, inferSchema, type KindDeclaration, type Table } from "@fair/core";
import { type Bands, cutsOf, findColumn, quote, ruleError } from "@fair/core/internal";
import { compileRules, type RuleBook } from "../rules/rule-book.js";
import type { Step } from "./mechanism/mechanism.js";
import type { Constraints } from "./records/layout.js";

/** What every twin must obey. */
export interface RuleOptions {
  /**
   * Conditions that every row obeys, such as "tenure <= age - 18". Each restricts the distribution that twins come
   * from, so that none breaks it.
   * A rule that a few training rows break binds everyone else; other rows that break one are refused.
   */
  readonly rules?: readonly string[];
  /** Columns that follow from others, such as "ratio = loan / income". They are recomputed for each twin, not learned. */
  readonly derive?: readonly string[];
}

export function constraintsOf({ rules = [], derive = [] }: RuleOptions): Constraints | undefined {
  return rules.length + derive.length > 0 ? { rules, formulas: derive.map((text) => ({ text })) } : undefined;
}

/** A first reading of the texts, against the whole table, to learn which columns they name. */
export function draftRules(
  table: Table,
  constraints: Constraints,
  variables: readonly string[],
  protectedColumns: readonly string[],
  { kinds = {}, bands }: { readonly kinds?: Readonly<Record<string, KindDeclaration>>; readonly bands?: Bands },
): RuleBook {
  const declared = new Map(Object.entries(kinds));
  const schemaOf = (name: string): ColumnSchema =>
    cutsOf(bands, name)
      ? { name, kind: "continuous" }
      : inferSchema(table, name, protectedColumns.includes(name) ? "nominal" : declared.get(name));
  // A column goes by the graph's name for it, whatever the letter case of its header.
  const known = new Map(variables.map((name) => [findColumn(table, name), name]));
  const book = compileRules(
    constraints,
    table.columns.map((column) => known.get(column) ?? column.name),
    schemaOf,
  );
  const formula = book.formulas.find(({ slot }) => protectedColumns.includes(book.names[slot]));
  if (formula) throw ruleError(formula.text, "the protected attribute cannot be a derived column.");
  return book;
}

/** Each derived column, with the columns that it is made of in the end. */
export function derivedColumns({ names, formulas }: RuleBook): Map<string, string[]> {
  return new Map(formulas.map(({ slot, bases }) => [names[slot], bases.map((base) => names[base])]));
}

/** A derived column follows its inputs, so it cannot be held where they move, by a resolving role or a fair edge. */
export function refuseHeldFormulas(book: RuleBook, steps: readonly Step[], held: readonly string[]): void {
  for (const [name, inputs] of derivedColumns(book)) {
    const moving = inputs.find((input) => steps.some(({ variable }) => variable === input));
    if (moving === undefined || !held.includes(name)) continue;
    const message = `The derived column ${quote(name)} follows ${quote(moving)}, which moves, so it cannot be resolving or the end of a fair edge. Give that role to its inputs.`;
    throw new FairError("invalid-rule", message, { column: name });
  }
}

/**
 * The steps without those of derived columns, each after the inputs of the derived columns that it is given. Where the
 * graph makes a derived column a cause of its own input, the formula decides, and that input is not given it.
 */
export function arrangeSteps<Planned extends Step>(book: RuleBook, planned: readonly Planned[]): Planned[] {
  const derived = derivedColumns(book);
  if (derived.size === 0) return [...planned];
  const steps = new Map(planned.filter(({ variable }) => !derived.has(variable)).map((step) => [step.variable, step]));
  const needs = (given: readonly string[]): string[] => given.flatMap((name) => derived.get(name) ?? name);
  const leadsTo = (name: string, variable: string): boolean => {
    const reached = new Set(needs([name]));
    for (const other of reached) for (const next of needs(steps.get(other)?.given ?? [])) reached.add(next);
    return reached.has(variable);
  };
  for (const [variable, step] of steps) {
    const isKept = (name: string): boolean => !derived.has(name) || !leadsTo(name, variable);
    steps.set(variable, { ...step, given: step.given.filter(isKept), observed: step.observed.filter(isKept) });
  }
  const arranged = new Set<Planned>();
  const place = (name: string): void => {
    const step = steps.get(name);
    if (!step || arranged.has(step)) return;
    for (const input of needs(step.given)) place(input);
    arranged.add(step);
  };
  for (const name of steps.keys()) place(name);
  return [...arranged];
}

/** The named columns that new rows must have: all but an outcome that moves, and what is derived from it. */
export function ruleInputs(book: RuleBook, steps: readonly Step[], outcome: string | undefined): string[] {
  const derived = derivedColumns(book);
  const isOptional =
    outcome !== undefined && (derived.has(outcome) || steps.some(({ variable }) => variable === outcome));
  return book.names.filter((name) => !isOptional || ![name, ...(derived.get(name) ?? [])].includes(outcome));
}
