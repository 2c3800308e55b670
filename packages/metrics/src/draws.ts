// A twin's category, or its place among ties, is a random draw. This measures what hangs on that draw.
import { estimateAll, type Resampling } from "./estimates.js";
import type { Outputs } from "./inputs/decisions.js";
import type { Stratum } from "./inputs/groups.js";
import { leftOutOf, type Study } from "./inputs/study.js";
import { meanOver } from "./intervals.js";
import type { Estimate, Members } from "./results.js";

/** How far one group's results depend on the draws. */
export interface DrawDependence extends Members {
  /** The mean of the people's chances of a flip: the share of decisions that flip, averaged over the draws. */
  readonly flipChance: Estimate;
  /** The share of people whose twin gets one decision in some draws and the other in others. It grows with the draws. */
  readonly hangsOnDraw: Estimate;
  /** The share of twins' decisions that differ between two draws. It does not grow with the number of draws. */
  readonly changedByRedraw: Estimate;
  /** The share of people whose decision flips in every draw. */
  readonly alwaysFlipped: Estimate;
}

/** The dependence on draws, among everyone or within one stratum. */
export interface DrawComparison {
  /** Everyone together. In a stratum, it has the stratum's label. */
  readonly overall: DrawDependence;
  /** Each group that occurs. */
  readonly groups: readonly DrawDependence[];
  /** The labels of the groups with fewer rows than `minGroup`. */
  readonly leftOut: readonly string[];
}

/** How far the twins' decisions depend on the draws. */
export interface DrawMetrics extends DrawComparison {
  /** The number of draws, of which the first is the one that the model serves. */
  readonly count: number;
  /** The same in each stratum of `within`. */
  readonly within: readonly DrawComparison[];
}

export const DRAW_METRICS = ["flipChance", "hangsOnDraw", "changedByRedraw", "alwaysFlipped"] as const;

/** Takes the twins' scores one draw at a time, so that memory does not grow with the draws. */
export class DrawTally {
  private count = 0;
  private readonly flips: Float64Array;
  /** For each twin, the draws with a favorable decision, and with an unfavorable one. */
  private readonly won: Uint16Array;
  private readonly lost: Uint16Array;

  constructor(private readonly study: Study) {
    const rows = study.scores.length;
    [this.flips, this.won, this.lost] = [new Float64Array(rows), new Uint16Array(rows), new Uint16Array(rows)];
  }

  add({ scores, classes }: Outputs): void {
    this.count++;
    for (const row of this.study.everyone.rows) {
      const decision = this.study.decide(scores[row]);
      this.flips[row] += classes
        ? Number(classes[row] !== this.study.classes?.[row])
        : Math.abs(decision - this.study.decisions[row]);
      this.won[row] += Number(decision === 1);
      this.lost[row] += Number(decision === 0);
    }
  }

  /** Each row's chance that its twin gets the other decision. */
  flipChances(): Float64Array {
    return this.flips.map((flips) => flips / this.count);
  }

  measure(options: Resampling): DrawMetrics {
    const { study, count, won, lost } = this;
    const flipChance = this.flipChances();
    const pairs = (count * (count - 1)) / 2;
    // The remaining draws tie for the last of the top places.
    const changedByRedraw = flipChance.map(
      (_, row) => (won[row] * lost[row] + (won[row] + lost[row]) * (count - won[row] - lost[row])) / pairs,
    );
    const hangsOnDraw = changedByRedraw.map((chance) => Number(chance > 0));
    const ofPeople = { flipChance, hangsOnDraw, changedByRedraw, alwaysFlipped: flipChance.map(Math.floor) };
    // A flip between classes needs no favorable one.
    const lackOf = (name: string): string | undefined =>
      study.classes && (name === "flipChance" || name === "alwaysFlipped") ? undefined : study.lacks.decisions;
    return estimateAll(study, options, (weights, record) => {
      const compare = (stratum: Stratum): DrawComparison => {
        const [overall, ...groups] = [stratum.everyone, ...stratum.groups].map(({ label, rows }): DrawDependence => {
          const means = DRAW_METRICS.map((name) => [
            name,
            record(lackOf(name) ?? meanOver(rows, weights, ofPeople[name])),
          ]);
          return { label, rows: rows.length, ...Object.fromEntries(means) };
        });
        return { overall, groups, leftOut: leftOutOf(stratum, study.settings.minGroup) };
      };
      return { count, ...compare(study), within: study.strata.map(compare) };
    });
  }
}
