import { FairError } from "@fair/core";
import { type Encoding, sparseDesign } from "../design-matrix.js";
import type { Features } from "../learner.js";
import { type SparseRows, SparseRowsBuilder } from "../sparse-rows.js";

/** The columns that each stratum also gets a copy of: the intercept and the numbers, but not the many levels. */
function ownColumns({ inputs }: Encoding): number[] {
  return [0, ...inputs.filter(({ valueColumn }) => valueColumn >= 0).map(({ valueColumn }) => valueColumn + 1)];
}

export function inputCount(encoding: Encoding, stratumCount: number): number {
  return encoding.names.length + 1 + (stratumCount > 1 ? stratumCount * ownColumns(encoding).length : 0);
}

/** A row's stratum, which must be one that the model was fitted to. */
export function stratumOf({ strata }: Features, row: number, stratumCount: number): number {
  const stratum = strata?.[row] ?? (stratumCount === 1 ? 0 : undefined);
  if (stratum !== undefined && stratum < stratumCount) return stratum;
  const message = `This model was fitted to strata 0 to ${stratumCount - 1}, but row index ${row} has ${stratum ?? "none"}. Set the features' strata.`;
  throw new FairError("invalid-features", message, { rows: [row] });
}

/** The design matrix, followed by a block for each stratum that gives it an intercept and slopes of its own. */
export function networkInputs(x: Features, encoding: Encoding, stratumCount: number): SparseRows {
  const design = sparseDesign(x, encoding);
  if (stratumCount === 1) return design;
  const { rowCount, columnCount, starts, columns, values } = design;
  const own = ownColumns(encoding);
  const places = new Map(own.map((column, place) => [column, place]));
  const rows = new SparseRowsBuilder(
    rowCount,
    inputCount(encoding, stratumCount),
    starts[rowCount] + rowCount * own.length,
  );
  for (let row = 0; row < rowCount; row++) {
    const block = columnCount + stratumOf(x, row, stratumCount) * own.length;
    for (let cell = starts[row]; cell < starts[row + 1]; cell++) rows.add(columns[cell], values[cell]);
    for (let cell = starts[row]; cell < starts[row + 1]; cell++) {
      const place = places.get(columns[cell]);
      if (place !== undefined) rows.add(block + place, values[cell]);
    }
    rows.endRow();
  }
  return rows.matrix;
}
