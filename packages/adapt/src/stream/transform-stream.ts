import { type Data, FairError, type RunOptions, type SameShape, toTable, type Warning } from "@fair/core";
import {
  checkOptions,
  defaultThreads,
  inShapeOf,
  is,
  type OptionRules,
  quote,
  runOptionRules,
} from "@fair/core/internal";
import type { DetailedTransformOptions, LoadOptions, RejectedRow, Transformed, TransportModel } from "@fair/transport";
import { checkLoadOptions, detailedRules, FEWEST_DRAWS } from "@fair/transport/internal";
import type { AdaptModel } from "../model.js";
import { modelRule } from "./any-model.js";
import { applyChanges } from "./changes.js";
import { ChunkMover } from "./chunk-mover.js";
import { mapInOrder } from "./in-order.js";

/** Options of `transformStream`. Progress counts rows, and its `total` is Infinity. */
export interface StreamOptions extends DetailedTransformOptions, LoadOptions, RunOptions {}

/** The twins of one chunk. Row indices count from the chunk's start; messages name places in the whole input. */
export interface TransformedChunk<Input> extends Transformed<SameShape<Input>> {
  /** The chunk as it came in. */
  readonly input: Input;
  /** The position of its first row in the whole input. */
  readonly firstRow: number;
  /** Those of `transformDetailed`, and workers that could not start. Each comes once. */
  readonly warnings: readonly Warning[];
}

const rules: OptionRules<StreamOptions> = {
  ...detailedRules,
  ...runOptionRules,
  learners: is.list,
};

function checkArguments(model: unknown, chunks: unknown): void {
  if (!modelRule.accepts(model)) {
    throw new FairError(
      "not-a-model",
      `transformStream needs a model, or the bytes of a model file, but got ${quote(model)}.`,
    );
  }
  if (!is.object.accepts(chunks) || !(Symbol.asyncIterator in Object(chunks) || Symbol.iterator in Object(chunks))) {
    throw new FairError(
      "invalid-data",
      "transformStream needs an iterable of chunks, each an array of rows or a table.",
    );
  }
}

/** The model saw only one chunk, so its messages count rows from there. */
function placeInInput(reject: RejectedRow, firstRow: number): RejectedRow {
  const message = reject.message.replace(`at row index ${reject.row}`, `at row index ${firstRow + reject.row}`);
  return { ...reject, message };
}

async function* eachChunk<Input>(chunks: AsyncIterable<Input> | Iterable<Input>): AsyncGenerator<Input> {
  yield* chunks;
}

/**
 * Gives chunks of rows their twins, in order and in constant memory: it reads only a few chunks ahead of its consumer.
 * `model` comes from `adapt` or `transport`, or is the bytes that either saved. The twins do not depend on how the
 * rows are divided, or on `threads`. A long input runs on workers if each of `learners` names its module.
 * Without an ID, a stream of one chunk that `transform` would refuse ends in that refusal.
 */
export async function* transformStream<Input extends Data>(
  model: AdaptModel | TransportModel | Uint8Array | ArrayBuffer,
  chunks: AsyncIterable<Input> | Iterable<Input>,
  options: StreamOptions = {},
): AsyncGenerator<TransformedChunk<Input>> {
  checkOptions("transformStream", options, rules);
  checkArguments(model, chunks);
  const {
    learners,
    threads = defaultThreads(),
    signal,
    onProgress,
    badRows,
    firstRow: offset = 0,
    ...transform
  } = options;
  signal?.throwIfAborted();
  const plugins = checkLoadOptions("transformStream", { learners });
  const mover = new ChunkMover(model, { learners: plugins, threads, signal, id: options.id });
  let [started, done] = [0, 0];
  const heard = new Set<string>();
  const isNew = ({ message }: Warning): boolean => heard.size < heard.add(message).size;
  let onlyChunk: TransformedChunk<Input> | undefined;
  const moveChunk = async (input: Input): Promise<[TransformedChunk<Input>, rowCount: number]> => {
    signal?.throwIfAborted();
    const table = toTable(input);
    const firstRow = offset + started;
    started += table.rowCount;
    const changes = await mover.move(table, { ...transform, firstRow });
    const rejected = changes.rejected.map((reject) => (table.indices ? reject : placeInInput(reject, firstRow)));
    const [bad] = rejected;
    if (bad && badRows !== "reject")
      throw new FairError(bad.code, bad.message, { column: bad.column, rows: [firstRow + bad.row] });
    const data = inShapeOf(input, applyChanges(table, changes));
    return [{ ...changes, data, rejected, input, firstRow }, table.rowCount];
  };
  try {
    for await (const [chunk, rowCount] of mapInOrder(eachChunk(chunks), moveChunk, () => mover.window)) {
      signal?.throwIfAborted();
      if (rowCount > 0) onlyChunk = done === 0 ? chunk : undefined;
      done += rowCount;
      onProgress?.({ stage: "Transforming rows", done, total: Infinity });
      const warnings = [...chunk.warnings, ...mover.warnings].filter(isNew);
      yield { ...chunk, warnings };
    }
    // Only its end shows that a stream was a single call.
    if (
      options.firstRow === undefined &&
      done < FEWEST_DRAWS &&
      onlyChunk?.warnings.some(({ code }) => code === "no-id")
    )
      await mover.move(toTable(onlyChunk.input), transform);
  } finally {
    mover.close();
  }
}
