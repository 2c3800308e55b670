import type { Column, ColumnSchema, RunOptions, Saved, Warning } from "@fair/core";

/** The inputs of a learner: one typed column per parent. There may be no columns at all. */
export interface Features {
  /** The number of rows. */
  readonly rowCount: number;
  /** The walk gives the same columns and levels every time. Built-in models find them by name and label. */
  readonly columns: readonly Column[];
  /** Each row's stratum (its group), numbered from 0 without gaps. Only for a learner that supports strata. */
  readonly strata?: Int32Array;
  /**
   * Set when the rows are training rows: the cluster of each, which the answer for that row must not rest on.
   * Only for a learner that supports out-of-sample answers.
   */
  readonly leaveOut?: Int32Array;
}

/** What a learner is fitted to. It must not change these arrays. */
export interface TrainingData {
  /** The inputs. */
  readonly x: Features;
  /** The target, which is never missing: a value, or the index of a level. */
  readonly y: Float64Array;
  /** The target's name, kind and levels. Default: continuous. Nominal only for a learner that supports classes. */
  readonly target?: ColumnSchema;
  /** Each row's positive weight. Only for a learner that supports weights, which may get them though the user gave none. */
  readonly weights?: Float64Array;
  /**
   * Rows with the same number are copies of one person, and belong on one side of any split. The numbers are at
   * least 0 and may have gaps. Default: each row's index.
   */
  readonly clusters?: Int32Array;
}

/** How a fit is run. */
export interface FitContext extends RunOptions {
  /** The source of all randomness: the same data and seed must give the same model. */
  readonly seed: number;
  /** Set for a bootstrap replicate. An interval must allow for weak differences between strata, so these should be kept whole. */
  readonly isResample?: boolean;
}

/** A fitted conditional distribution. Every method answers for whole columns, and for each row on its own. */
export interface QuantileModel {
  /** For each row i, the u[i]-quantile given x's row i. Each u is strictly between 0 and 1. */
  quantile(x: Features, u: Float64Array): Float64Array;
  /** For each row i, the probability of a value of at most y[i]. Default: found by inverting `quantile`. */
  cdf?(x: Features, y: Float64Array): Float64Array;
  /** `cdf` at two finite values per row, for a learner that can give both in one pass. Default: two calls. */
  cdfPair?(x: Features, low: Float64Array, high: Float64Array): [Float64Array, Float64Array];
  /** For a nominal target: row i's probability of level k, at `i * levels.length + k`. */
  probabilities?(x: Features): Float64Array;
  /** A short phrase for the form that this variable got, such as "regression, trees", for summaries. */
  readonly form?: string;
  /** What the user should know about this fit, such as a dropped column. */
  readonly warnings?: readonly Warning[];
}

/** A `QuantileModel` any of whose methods may answer with a promise. */
export interface AsyncModel extends Pick<QuantileModel, "form" | "warnings"> {
  /** As in `QuantileModel`. */
  quantile(x: Features, u: Float64Array): Float64Array | PromiseLike<Float64Array>;
  /** As in `QuantileModel`. Without it, each use costs 30 calls of `quantile`. */
  cdf?(x: Features, y: Float64Array): Float64Array | PromiseLike<Float64Array>;
  /** As in `QuantileModel`. */
  cdfPair?(
    x: Features,
    low: Float64Array,
    high: Float64Array,
  ): [Float64Array, Float64Array] | PromiseLike<[Float64Array, Float64Array]>;
  /** As in `QuantileModel`. */
  probabilities?(x: Features): Float64Array | PromiseLike<Float64Array>;
}

/** A model that answers for a batch in one call. Other levels and the cdf are interpolated on the logit scale. */
export interface GridModel extends Pick<AsyncModel, "probabilities" | "form" | "warnings"> {
  /** From 2 to 999 rising levels, strictly between 0 and 1. */
  readonly levels: ArrayLike<number>;
  /** Row i's quantile at level k, at `i * levels.length + k`. No row's quantiles may fall. */
  quantileGrid(x: Features): Float64Array | PromiseLike<Float64Array>;
}

/** Any model that a learner may give. */
export type AnyQuantileModel = AsyncModel | GridModel;

/** A learner whose models may answer with promises or grids. */
export type AnyQuantileLearner = QuantileLearner<AnyQuantileModel>;

/** What a learner can do beyond the minimum. Whatever it lacks is derived or refused, never ignored. */
export interface LearnerSupport {
  /** It honours `weights`. Otherwise a weighted fit is refused. */
  readonly weights?: boolean;
  /** It is fitted once for all groups, with `x.strata`. Otherwise it is fitted once per group. */
  readonly strata?: boolean;
  /** It gives `probabilities` for a nominal target. Otherwise the forest supplies them. */
  readonly classes?: boolean;
  /** Its models honour `x.leaveOut`. Otherwise training rows are ranked by cross-fitting. */
  readonly outOfSample?: boolean;
  /** Its quantiles give tied values their true share. Otherwise that is checked, and corrected where needed. */
  readonly ties?: boolean;
}

/** Where a worker thread can rebuild a learner, since a closure cannot be sent to one. */
export interface LearnerModule {
  /** The module's URL, usually `import.meta.url`. */
  readonly url: string;
  /** The export that is the learner, or a function that makes it from `options`. Default: "default". */
  readonly export?: string;
  /** Plain data to pass to that function. */
  readonly options?: unknown;
}

/** Why a model is being saved. */
export interface SaveOptions {
  /** Set for a model file, whose models are never asked to leave a row out. Otherwise the state passes between threads. */
  readonly isForFile?: boolean;
}

/** A way to learn a variable's distribution given its parents. Only `name` and `fit` are required. */
export interface QuantileLearner<Model extends AnyQuantileModel = QuantileModel> {
  /** Names the learner in messages and model files. */
  readonly name: string;
  /** The version of its saved state, which a model file records and `load` receives. Default: "1". */
  readonly version?: string;
  /** Earlier versions that `load` still reads. A model of any other version is refused. */
  readonly olderVersions?: readonly string[];
  /** What it can do beyond the minimum. */
  readonly supports?: LearnerSupport;
  /** Set if its saved state holds training rows, or their values. A fit that may be saved then says so. */
  readonly holdsRows?: boolean;
  /** Lets it run on worker threads, provided that it also has `save` and `load`. */
  readonly module?: LearnerModule;
  /** Fits one model. */
  fit(data: TrainingData, context: FitContext): Model | Promise<Model>;
  /**
   * Given the models of all the variables that it fitted to the same strata, returns them with their evidence weighed
   * together: one variable cannot tell a small real difference between strata from chance, but many can. A learner
   * that has this must compare like with like by itself. Any other is fitted to rows that are weighted for that.
   */
  reconcile?(models: readonly Model[]): Model[];
  /** The model as plain data and typed arrays, for a model file. */
  save?(model: Model, options?: SaveOptions): Saved;
  /** Rebuilds a model that answers exactly as the saved one did, whatever this learner's own options are. */
  load?(saved: Saved, version: string): Model;
}
