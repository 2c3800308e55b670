import { FairError, type KindDeclaration, type Label, type Table } from "@fair/core";
import { type Bands, getColumn, quote } from "@fair/core/internal";
import type { GroupName } from "./groups.js";
import type { Constraints, MissingPolicy } from "./layout.js";

/** Options on how rows are read, shared by every method. */
export interface TableOptions {
  /** The kind, and the level order, of any column whose inferred one is wrong. */
  readonly kinds?: Readonly<Record<string, KindDeclaration>>;
  /** A column that identifies people. With it, a person's twin does not depend on the batch or the row order. */
  readonly id?: string;
  /** A column of survey or inverse-selection weights, which enter every fit and summary. */
  readonly weights?: string;
  /**
   * A column of how many people each row stands for. The result is that of a table with a row for each of them, and a
   * row comes back as several, with their counts, where its people get different twins.
   */
  readonly counts?: string;
  /**
   * How far people move, from 0 (the record as observed) to 1 (the full twin, and the default). A number moves that
   * share of the way, and a category changes with that probability. Above 0, the protected column holds the target's value.
   */
  readonly strength?: number;
  /**
   * For blanks in a modelled column: "learn" (the default) takes them for a state that twins enter and leave, and
   * refuses new rows with a blank where training saw none; "keep" is the same, but leaves such a cell blank; "drop"
   * leaves rows out, and counts them; "error" refuses them. Joint transports learn no blanks.
   */
  readonly missing?: MissingPolicy;
}

export interface TrainingRoles extends TableOptions {
  readonly protectedColumns: readonly string[];
  readonly bands?: Bands;
  readonly to?: GroupName;
  /** With "barycenter", `to` only names the reference group, and defaults to the largest. */
  readonly target?: "baseline" | "barycenter";
  readonly constraints?: Constraints;
  readonly from?: GroupName;
  /** Every modelled column that is not protected. */
  readonly variables: readonly string[];
  /** The variables that new rows must have. */
  readonly inputs: readonly string[];
  readonly outcome?: string;
  readonly positive?: Label;
  readonly holdOutcome?: boolean;
  /** Only a walk moves blanks, and keeps nothing of single rows. */
  readonly isWalk?: boolean;
}

export function checkColumns(table: Table, roles: TrainingRoles): void {
  if (table.rowCount === 0) throw new FairError("no-rows", "The training data has no rows.");
  for (const name of roles.protectedColumns) getColumn(table, name, "the protected attribute");
  for (const name of roles.variables) getColumn(table, name, "a variable of the model");
  for (const name of Object.keys(roles.kinds ?? {})) getColumn(table, name, "named in kinds");
  if (roles.counts !== undefined) {
    getColumn(table, roles.counts, "the counts");
    if ([...roles.variables, ...roles.protectedColumns, roles.id, roles.weights].includes(roles.counts)) {
      const message = `The column of counts, ${quote(roles.counts)}, cannot also be a variable, the ID or the weights.`;
      throw new FairError("invalid-option", message, { column: roles.counts });
    }
  }
  if (roles.id === undefined) return;
  getColumn(table, roles.id, "the ID");
  if (roles.variables.includes(roles.id) || roles.protectedColumns.includes(roles.id)) {
    const message = `The ID ${quote(roles.id)} is also a variable of the model. Leave it out of the graph.`;
    throw new FairError("invalid-option", message, { column: roles.id });
  }
}
