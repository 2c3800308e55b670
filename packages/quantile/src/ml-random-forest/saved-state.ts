// A model file may come from anywhere, so its state is checked until it can neither loop nor give NaN.
import { FairError, type Saved } from "@fair/core";
import type { Encoding } from "@fair/quantile";
import type { State } from "./model.js";
import { LEAF } from "./trees.js";

const isFloats = (values: unknown): boolean => values instanceof Float64Array && values.every(Number.isFinite);

function isEncoding({ names, inputs, signature }: Encoding): boolean {
  const isColumn = (column: number): boolean => Number.isInteger(column) && column >= -1 && column < names.length;
  const isInput = (input: Encoding["inputs"][number]): boolean =>
    Array.isArray(input?.levelColumns) &&
    [input.valueColumn, input.missingColumn, ...input.levelColumns].every(isColumn) &&
    [input.center, input.scale].every(Number.isFinite);
  if (!Array.isArray(names) || !Array.isArray(inputs) || !inputs.every(isInput)) return false;
  const isSigned = ({ name }: { name: string }, j: number): boolean =>
    signature?.[j]?.name === name && (signature[j].levels === undefined || Array.isArray(signature[j].levels));
  return (
    signature === undefined ||
    (Array.isArray(signature) && signature.length === inputs.length && inputs.every(isSigned))
  );
}

function hasShape({ encoding, treeCount, columns, cuts, lower, values, weights, leaves }: State): boolean {
  const hasTypes =
    [columns, lower, leaves].every((array) => array instanceof Int32Array) && [cuts, values, weights].every(isFloats);
  if (!hasTypes || !encoding || !isEncoding(encoding) || !Number.isInteger(treeCount)) return false;
  const hasNodes = treeCount <= columns.length && cuts.length === columns.length && lower.length === columns.length;
  return (
    hasNodes && leaves.length > 0 && leaves.length === treeCount * values.length && weights.length === values.length
  );
}

function isSound({ encoding, columns, lower, values, weights, leaves }: State): boolean {
  const filled = new Set(leaves);
  const isNode = (column: number, node: number): boolean =>
    column === LEAF
      ? filled.has(node)
      : column >= 0 && column < encoding.names.length && lower[node] > node && lower[node] + 1 < columns.length;
  const isRising = values.every((value, i) => i === 0 || value >= values[i - 1]);
  return (
    isRising &&
    columns.every(isNode) &&
    leaves.every((leaf) => columns[leaf] === LEAF) &&
    weights.every((weight) => weight > 0)
  );
}

export function readState(saved: Saved): State {
  const state = (saved ?? {}) as State;
  if (hasShape(state) && isSound(state)) return state;
  throw new FairError(
    "corrupt-model",
    'The saved state of the learner "ml-random-forest" is damaged. Refit the model.',
  );
}
