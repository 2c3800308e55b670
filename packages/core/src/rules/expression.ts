// What a rule or formula is, once parsed. Everything is a number: a level is its code, and a truth is 0 or 1.

export type Arithmetic =
  "+" | "-" | "*" | "/" | "%" | "**" | "min" | "max" | "abs" | "round" | "floor" | "ceil" | "sqrt" | "log" | "exp";
export type Logic = "<" | "<=" | "==" | "and" | "or" | "not" | "defined";

export type Expression =
  | { readonly kind: "number"; readonly value: number }
  /** `slot` is the column's place in the list that the text was parsed against. */
  | { readonly kind: "column"; readonly slot: number }
  /** "lookup" turns a level code into its entry in the table, and "level" turns an entry into its code. */
  | { readonly kind: "lookup" | "level"; readonly table: readonly number[]; readonly operands: readonly Expression[] }
  | { readonly kind: Arithmetic | Logic | "if"; readonly operands: readonly Expression[] };

export const constant = (value: number): Expression => ({ kind: "number", value });

export const operation = (kind: Arithmetic | Logic | "if", ...operands: Expression[]): Expression => ({
  kind,
  operands,
});

/** The columns that an expression reads. */
export function slotsOf(expression: Expression): number[] {
  if (expression.kind === "column") return [expression.slot];
  return expression.kind === "number" ? [] : [...new Set(expression.operands.flatMap(slotsOf))];
}

/** The expression with other expressions in place of some columns. */
export function substitute(expression: Expression, replace: (slot: number) => Expression | undefined): Expression {
  if (expression.kind === "column") return replace(expression.slot) ?? expression;
  if (expression.kind === "number") return expression;
  return { ...expression, operands: expression.operands.map((operand) => substitute(operand, replace)) };
}

/** The parts that must all hold for a condition to hold. */
export function conjuncts(condition: Expression): Expression[] {
  return condition.kind === "and" ? condition.operands.flatMap(conjuncts) : [condition];
}

export function sizeOf(expression: Expression): number {
  return "operands" in expression ? expression.operands.reduce((sum, operand) => sum + sizeOf(operand), 1) : 1;
}
