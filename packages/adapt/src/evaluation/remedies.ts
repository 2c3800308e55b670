// The ways to decide with twins. Each is trained once, however many rows it then scores.
import type { Data, Table, Warning } from "@fair/core";
import { getColumn, replaceCells } from "@fair/core/internal";
import type { Fit, Twins } from "@fair/transport/internal";
import type { AdaptModel } from "../model.js";
import { fairScore } from "../score/fair-score.js";
import type { AdaptSummary } from "../summary.js";
import type { EvaluateOptions } from "./options.js";
import { type Scorer, tableOf, without } from "./scorer.js";

export type Settings = Omit<EvaluateOptions, "test" | "train" | "predict">;

export class Remedies<Model> {
  /** What learning the fair scores found, by message. */
  readonly warnings: Map<string, Warning> = new Map();
  readonly #trained = new Map<number, Model>();
  readonly #learned = new Map<number, Parameters<typeof fairScore>[1]["model"]>();

  /** `plain` is the model that was trained on the rows as they are. */
  constructor(
    readonly scorer: Pick<Scorer<Data, Data, Model>, "train" | "score" | "scoreTwins">,
    readonly plain: Model,
    private readonly fit: Fit,
    private readonly summary: AdaptSummary,
    private readonly options: Settings,
  ) {}

  /** The scores of the people whose twins these are. */
  async score(
    twins: Twins,
    strength: number,
    decideOn: Settings["decideOn"] = this.options.decideOn,
  ): Promise<Float64Array> {
    const model = await this.#train(strength);
    const { table } = twins.people;
    if (this.options.trainOn === "adapted-outcome") return this.scorer.score(model, this.#blind(table));
    if (decideOn !== "fair-score") return this.scorer.scoreTwins(model, twins.at(strength));
    const { threads, signal } = this.options;
    const scoring = { scorer: (rows: Table) => this.scorer.score(model, rows), strength, threads, signal };
    const { model: modelOf, training } = this.fit as Required<Fit>;
    if (!this.#learned.has(strength)) {
      const fitted: AdaptModel = modelOf("adapt", this.summary);
      const learned = await fairScore(training.people.table, { ...scoring, model: fitted });
      this.#learned.set(strength, learned.model);
      // Nothing is saved here, so no other scorer can come.
      for (const one of learned.warnings) if (one.code !== "limit-unchecked") this.warnings.set(one.message, one);
    }
    return (await fairScore(table, { ...scoring, model: this.#learned.get(strength) as AdaptModel })).scores;
  }

  #blind(table: Table): Table {
    return without(table, [this.options.protectedAttribute].flat());
  }

  async #train(strength: number): Promise<Model> {
    const { trainOn, outcome = "" } = this.options;
    if (trainOn === "original") return this.plain;
    if (!this.#trained.has(strength)) {
      const { training } = this.fit;
      const twins = tableOf(training.at(strength));
      const rows =
        trainOn === "adapted-outcome"
          ? this.#blind(replaceCells(training.people.table, new Map([[outcome, getColumn(twins, outcome).cells]])))
          : twins;
      this.#trained.set(strength, await this.scorer.train(rows));
    }
    return this.#trained.get(strength) as Model;
  }
}
