// Trains the caller's model and has it score the test rows, with and without adaptation.
import { type Data, FairError, type Table } from "@fair/core";
import { cellNumber, findColumn, inShapeOf, quote, withoutRows } from "@fair/core/internal";
import type { Layout, Twins } from "@fair/transport/internal";
import type { EvaluateOptions } from "./options.js";
import { rowsWithoutOutcome } from "./outcomes.js";

function checkScores(scores: ArrayLike<number>, count: number): Float64Array {
  if (scores?.length !== count) {
    throw new FairError("invalid-scores", `"predict" returned ${scores?.length ?? "no"} scores for ${count} rows.`);
  }
  const numbers = Float64Array.from(scores, (score) =>
    typeof score === "boolean" ? Number(score) : cellNumber(score),
  );
  const row = numbers.findIndex(Number.isNaN);
  if (row < 0) return numbers;
  throw new FairError(
    "invalid-scores",
    `"predict" returned ${quote(scores[row])} for row index ${row}, not a number.`,
    { rows: [row] },
  );
}

export function without(table: Table, names: readonly (string | undefined)[]): Table {
  const hidden = names.map((name) => name !== undefined && findColumn(table, name));
  return { ...table, columns: table.columns.filter((column) => !hidden.includes(column)) };
}

export const tableOf = (twins: Twins): Table => twins.describe({ apart: true }).data;

export class Scorer<Input extends Data, Test extends Data, Model> {
  readonly #data: Input;
  readonly #layout: Layout;
  readonly #options: EvaluateOptions<Input, Test, Model>;

  constructor(data: Input, layout: Layout, options: EvaluateOptions<Input, Test, Model>) {
    this.#data = data;
    this.#layout = layout;
    this.#options = options;
  }

  async train(rows: Table): Promise<Model> {
    const { train, signal } = this.#options;
    signal?.throwIfAborted();
    return train(inShapeOf(this.#data, withoutRows(rows, rowsWithoutOutcome(this.#layout, rows))));
  }

  async score(model: Model, rows: Table): Promise<Float64Array> {
    const { predict, test, outcome } = this.#options;
    return checkScores(await predict(model, inShapeOf(test, without(rows, [outcome]))), rows.rowCount);
  }

  scoreTwins(model: Model, twins: Twins): Promise<Float64Array> {
    return this.score(model, tableOf(twins));
  }
}
