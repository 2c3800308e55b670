// Rows to answer for, a block at a time, so that their codes stay in the processor's cache.
import { type Column, FairError } from "@fair/core";
import type { Features } from "../learner.js";
import { SharedColumn } from "../shared-column.js";
import { matchFeatures } from "../signature.js";
import { type Binned, type Binning, binColumn } from "./binning.js";
import { foldsOf } from "./sample.js";
import type { ForestState } from "./state.js";
import { leafFinder, type Riders } from "./trees/trees.js";
import { largest } from "./vectors.js";

export interface Block extends Riders {
  /** Where it starts among all rows. */
  readonly first: number;
  readonly strata: Int32Array;
  /** Each row's leaves, row after row. */
  readonly leaves: Int32Array;
}

const ROWS_PER_BLOCK = 4096;
const NO_LEAVES = /* @__PURE__ */ new Int32Array(0);

export type BlockReader = (x: Features, visit: (block: Block) => void) => void;

/** A shared column is binned once for both worlds, and for all models that bin it alike. */
function binnerOf(binning: Binning): (column: Column) => Binned {
  const key = "knots" in binning ? `knots ${binning.knots.join()}` : binning.codes.join();
  const bin = ({ values }: Column): Binned => binColumn(binning, values);
  return (column) => (column instanceof SharedColumn ? column.formFor(key, bin) : bin(column));
}

export function blockReader({ columns, binnings, strataCount, trees, training }: ForestState): BlockReader {
  const findLeaves = trees && leafFinder(trees, binnings);
  const binners = binnings.map(binnerOf);
  return (given, visit) => {
    const x = matchFeatures(columns, given);
    if (x.strata ? largest(x.strata) >= strataCount : strataCount > 1 && x.rowCount > 0) {
      const message = `The forest was fitted to strata 0 to ${strataCount - 1}. Give each row one of them in x.strata.`;
      throw new FairError("invalid-features", message);
    }
    if (x.leaveOut && !training) {
      throw new FairError(
        "invalid-features",
        "A forest from a model file cannot leave a row out. Leave x.leaveOut unset.",
      );
    }
    for (let first = 0; first < x.rowCount; first += ROWS_PER_BLOCK) {
      const count = Math.min(ROWS_PER_BLOCK, x.rowCount - first);
      const part = <Values extends Float64Array | Int32Array>(values: Values): Values =>
        count === values.length ? values : (values.slice(first, first + count) as Values);
      const parents =
        count === x.rowCount
          ? binners.map((bin, j) => bin(x.columns[j]))
          : binnings.map((binning, j) => binColumn(binning, part(x.columns[j].values)));
      const folds = x.leaveOut && training && foldsOf(training.seed, part(x.leaveOut));
      const leaves = findLeaves?.({ count, parents, folds }) ?? NO_LEAVES;
      // Kernels must get exactly this type, and callers may give any list.
      const strata = x.strata ? new Int32Array(part(x.strata)) : new Int32Array(count);
      visit({ first, count, parents, strata, folds, leaves });
    }
  };
}
