import type { ColumnSchema } from "@fair/core";
import type { WithLevels } from "@fair/core/internal";
import { is, labelGroup, type OptionRule } from "@fair/core/internal";
import type { Grid } from "../values/grid.js";

/** What to do with a missing cell in a modelled column. */
export type MissingPolicy = "learn" | "error" | "drop" | "keep";
export const missingRule: OptionRule = is.oneOf("learn", "error", "drop", "keep");

/** How a derived column is recorded. */
export interface Rounding {
  readonly grid?: Grid;
  /** Whether its formula's results are rounded to the grid, or else lie on it by themselves. */
  readonly isRounded?: boolean;
}

/** What every twin must obey, as it was written. */
export interface Constraints {
  readonly rules: readonly string[];
  /** The rules that a few training rows broke. Whoever breaks one is not bound by it. */
  readonly withExceptions?: readonly string[];
  readonly formulas: readonly (Rounding & { readonly text: string })[];
}

/** A protected number whose levels are bands, with evenly spaced quantiles of each band that training saw. */
export interface Band {
  readonly name: string;
  readonly cuts: readonly number[];
  readonly quantiles: readonly (readonly number[])[];
  /** Set if its cells are ranges: those that twins may get. */
  readonly ranges?: readonly string[];
}

/** How a column has no value. */
export interface Blanks {
  readonly column: string;
  /** The words and codes that training saw, after "" if it saw a blank. */
  readonly tokens: readonly string[];
  /** The usual blank cell, and whether it stood among cells of text. */
  readonly cell: string | number | null;
  readonly isBesideText: boolean;
  /** A made-up cell in the column's style, for a twin who has none of their own. */
  readonly like: string;
}

/** How a model reads and writes rows. It is frozen at fit time, and saved as it is. */
export interface Layout {
  readonly protectedColumns: readonly WithLevels<ColumnSchema>[];
  readonly bands?: readonly Band[];
  /** The groups that take part, each as one level code per protected column. */
  readonly groups: readonly (readonly number[])[];
  /** The group that rows move to. With `shares`, it only lends its label to twins and its mean to gaps. */
  readonly target: number;
  /** Set when everyone moves to the barycenter: each group's share in it. */
  readonly shares?: readonly number[];
  /** Whether rows of any other group pass through. Otherwise they are an error. */
  readonly hasBystanders: boolean;
  /** Every modelled column that is not protected, sorted by name; then their states, and the ranks of banded columns. */
  readonly variables: readonly ColumnSchema[];
  /** The columns that have a state. */
  readonly blanks?: readonly Blanks[];
  /** The variables that a new row must have. */
  readonly inputs: readonly string[];
  readonly outcome?: string;
  readonly id?: string;
  readonly missing: MissingPolicy;
  /** How far rows move unless the caller says otherwise. Format 1 alone lacks it. */
  readonly strength?: number;
  readonly constraints?: Constraints;
  /** The column of how many people each row stands for. */
  readonly counts?: string;
  /** For each variable, the decimals that all its cells were written with at least, as in "12.50". */
  readonly padding?: readonly number[];
  /** Without an ID: for each variable with unordered levels, what stands for each level in the key of a row's draws. */
  readonly levelKeys?: readonly (readonly number[] | null)[];
}

export const strengthRule: OptionRule = {
  expected: "a number from 0 to 1",
  accepts: (value) => typeof value === "number" && value >= 0 && value <= 1,
};

/** The group of a row that takes no part. */
export const BYSTANDER = -1;

export function groupLabel(layout: Pick<Layout, "protectedColumns">, codes: readonly number[]): string {
  return labelGroup(layout.protectedColumns, codes);
}

export function groupLabels(layout: Pick<Layout, "protectedColumns" | "groups">): string[] {
  return layout.groups.map((codes) => groupLabel(layout, codes));
}

export function schemaOf(layout: Layout, name: string): ColumnSchema {
  // Only a banded column is among the values of rows and not among the variables.
  return layout.variables.find((schema) => schema.name === name) ?? { name, kind: "continuous" };
}

/** The names of the variables that are no columns of the user's. */
export const stateName = (column: string): string => `${column} (blank)`;
export const rankName = (column: string): string => `${column} (rank)`;

export function blanksOf({ blanks }: Layout, column: string): Blanks | undefined {
  return blanks?.find((one) => one.column === column);
}

/** The column that a variable is read from. */
export function columnOf({ blanks, bands }: Layout, variable: string): string {
  const stated = blanks?.find(({ column }) => stateName(column) === variable);
  return stated?.column ?? bands?.find(({ name }) => rankName(name) === variable)?.name ?? variable;
}

/** The schemas of the user's own columns. */
export function ownVariables(layout: Layout): ColumnSchema[] {
  return layout.variables.filter(({ name }) => columnOf(layout, name) === name);
}
