import type { ColumnSchema } from "@fair/core";
import { is, labelGroup, type OptionRule } from "@fair/core/internal";

/** What to do with a missing cell in a modelled column. */
export type MissingPolicy = "error" | "drop" | "keep";
export const missingRule: OptionRule = is.oneOf("error", "drop", "keep");

/** How a model reads and writes rows. It is frozen at fit time, and saved as it is. */
export interface Layout {
  readonly protectedColumns: readonly Required<ColumnSchema>[];
  /** The groups that take part, each as one level code per protected column. */
  readonly groups: readonly (readonly number[])[];
  /** The group that rows move to. */
  readonly target: number;
  /** Whether rows of any other group pass through. Otherwise they are an error. */
  readonly hasBystanders: boolean;
  /** Every modelled column that is not protected, sorted by name. */
  readonly variables: readonly ColumnSchema[];
  /** The variables that a new row must have. */
  readonly inputs: readonly string[];
  readonly outcome?: string;
  readonly id?: string;
  readonly missing: MissingPolicy;
}

/** The group of a row that takes no part. */
export const BYSTANDER = -1;

export function groupLabel(layout: Pick<Layout, "protectedColumns">, codes: readonly number[]): string {
  return labelGroup(layout.protectedColumns, codes);
}

export function groupLabels(layout: Pick<Layout, "protectedColumns" | "groups">): string[] {
  return layout.groups.map((codes) => groupLabel(layout, codes));
}

export function schemaOf(layout: Layout, name: string): ColumnSchema {
  return layout.variables.find((schema) => schema.name === name) as ColumnSchema;
}
