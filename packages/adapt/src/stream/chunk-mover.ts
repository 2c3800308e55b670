import { isFairError, type Table, type Warning } from "@fair/core";
import { checkpoint, findColumn, WorkerPool } from "@fair/core/internal";
import type { AnyQuantileLearner } from "@fair/quantile";
import { addressOf, locateLearners } from "@fair/quantile/internal";
import type { TransformOptions } from "@fair/transport";
import { spawnStreamWorker } from "../spawn.js";
import type { StreamTasks } from "../worker.js";
import { type AnyModel, loadAnyModel, modelColumns } from "./any-model.js";
import { type Changes, findChanges, mapChanges } from "./changes.js";
import { packCells, unpackCells } from "./packed-cells.js";

/** An input shorter than this is done before workers would have started and loaded the model. */
const ROWS_BEFORE_WORKERS = 16_384;
/** This thread goes on while they load. Past this many rows it waits for them, so that a long input is sure to use them. */
const ROWS_BEFORE_WAITING = 2 * ROWS_BEFORE_WORKERS;
/** Below this, sending a chunk costs more than moving it. */
const FEWEST_ROWS_TO_SEND = 64;
const CANNOT_TRAVEL = new Set(["unsavable-learner", "missing-learner", "learner-version", "model-too-large"]);

interface MoverOptions {
  readonly learners: readonly AnyQuantileLearner[];
  readonly threads: number;
  readonly signal?: AbortSignal;
  readonly id?: string;
}

/** Moves chunks on the calling thread, and on workers once the input has proved long. Always `close` it. */
export class ChunkMover {
  readonly #source: AnyModel | Uint8Array | ArrayBuffer;
  readonly #model: AnyModel;
  readonly #options: MoverOptions;
  readonly #columns: ReadonlySet<string>;
  readonly #seen = new Set<string>();
  readonly warnings: Warning[] = [];
  readonly #underWay = { sent: 0, here: 0 };
  #rows = 0;
  #isSettled = false;
  #pool: WorkerPool<StreamTasks> | undefined;
  /** The pool once its workers have the model, or nothing if this thread must do without them. */
  #ready: Promise<WorkerPool<StreamTasks> | undefined> | undefined;

  constructor(source: AnyModel | Uint8Array | ArrayBuffer, options: MoverOptions) {
    this.#source = source;
    this.#model = "byteLength" in source ? loadAnyModel(source, options.learners) : source;
    this.#options = options;
    this.#columns = modelColumns(this.#model, options.id);
  }

  /** How many chunks are worth having under way: two for each thread, so that none waits for a slow chunk's turn. */
  get window(): number {
    return this.#pool && this.#isSettled ? 2 * (this.#pool.size + 1) : 1;
  }

  async move(chunk: Table, options: TransformOptions): Promise<Changes> {
    const table = this.#withEarlierColumns(chunk);
    const isWorthSending = this.#rows >= ROWS_BEFORE_WORKERS && table.rowCount >= FEWEST_ROWS_TO_SEND;
    const isTimeToPause = (this.#rows % 1024) + table.rowCount >= 1024;
    this.#rows += table.rowCount;
    const pool = isWorthSending ? await this.#readyPool() : undefined;
    // Once every worker has a chunk and another is waiting, this thread has time for one of its own.
    const isSent = pool && (this.#underWay.sent <= pool.size || this.#underWay.here > 0);
    const place = isSent ? "sent" : "here";
    this.#underWay[place]++;
    try {
      if (isSent) return await this.#send(pool, table, options);
      if (isTimeToPause) await checkpoint(this.#options.signal);
      return await findChanges(this.#model, table, options);
    } finally {
      this.#underWay[place]--;
    }
  }

  async #readyPool(): Promise<WorkerPool<StreamTasks> | undefined> {
    if (!this.#ready) {
      this.#ready = this.#startWorkers();
      const settle = (): void => {
        this.#isSettled = true;
      };
      this.#ready.then(settle, settle);
    }
    return this.#isSettled || this.#rows > ROWS_BEFORE_WAITING ? this.#ready : undefined;
  }

  async #send(pool: WorkerPool<StreamTasks>, table: Table, options: TransformOptions): Promise<Changes> {
    const used = new Set(Array.from(this.#columns, (name) => findColumn(table, name)));
    const columns = table.columns
      .filter((column) => used.has(column))
      .map(({ name, cells, spelling }) => ({ name, spelling, cells: packCells(cells) }));
    const lines = table.lines && new Float64Array(table.lines);
    return mapChanges(await pool.run("move", { table: { ...table, columns, lines }, options }), unpackCells);
  }

  close(): void {
    this.#pool?.close();
    // Workers may still be loading.
    this.#ready?.then((pool) => pool?.close()).catch(() => {});
  }

  /** Rows as objects may all lack a key. That is a missing cell, as it would be in a larger chunk. */
  #withEarlierColumns(table: Table): Table {
    const present = new Set([...this.#columns].filter((name) => findColumn(table, name)));
    for (const name of this.#columns) if (present.has(name)) this.#seen.add(name);
    const absent = [...this.#seen].filter((name) => !present.has(name));
    const empty = absent.map((name) => ({ name, cells: new Array(table.rowCount) }));
    return { ...table, columns: [...table.columns, ...empty] };
  }

  async #startWorkers(): Promise<WorkerPool<StreamTasks> | undefined> {
    const { threads, signal } = this.#options;
    if (threads === 1) return undefined;
    // A learner that is offered but not used must not keep the model on this thread.
    const used = new Set(this.#model.summary.variables.map(({ learner }) => learner));
    const learners = this.#options.learners.filter(({ name }) => used.has(name));
    await locateLearners(learners);
    const addresses = learners.flatMap((learner) => addressOf(learner) ?? []);
    if (addresses.length < learners.length) return undefined;
    try {
      const bytes = "byteLength" in this.#source ? this.#source : this.#source.save();
      // This thread counts as one: it reads and writes, and moves what the workers have no time for.
      const { pool, warnings } = await WorkerPool.open<StreamTasks>(spawnStreamWorker, threads - 1, signal);
      this.#pool = pool;
      this.warnings.push(...warnings);
      await pool?.broadcast("receive", { bytes, addresses });
      return pool;
    } catch (error) {
      this.#pool?.close();
      if (isFairError(error) && CANNOT_TRAVEL.has(error.code)) return undefined;
      throw error;
    }
  }
}
