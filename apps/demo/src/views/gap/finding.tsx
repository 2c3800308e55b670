import type { GapSummary, GroupGap } from "@fair/adapt";
import type { ReactElement } from "react";
import type { Clock } from "../../data/dataset.ts";
import { formatAmong, formatInterval, formatPoints } from "../../parts/wording.ts";

interface Props {
  readonly summary: GapSummary;
  readonly gap: GroupGap;
  readonly clock: Clock | undefined;
}

/** One group's adjusted gap, how sure it is, and what could hide behind it. */
export function Finding({ summary: { baseline, outcome, positive, level }, gap, clock }: Props): ReactElement {
  const { group, finding, raw, adjusted, hiddenCause, budget } = gap;
  const format = positive === undefined ? formatAmong(raw?.interval ?? [], clock) : formatPoints;
  const cost = formatAmong(budget?.interval ?? []);
  return (
    <section className="card headline" aria-label={`Adjusted gap of ${group}`}>
      <div className="prose">
        <h2>
          How does <em>{group}</em> compare with {baseline}, like for like?
        </h2>
        <p>{finding}</p>
        {hiddenCause && (
          <p className="lead">
            <b>Could something unrecorded explain it?</b> {hiddenCause.statement}
          </p>
        )}
        {budget && budget.value > 0 && !clock && (
          <p className="lead">
            <b>Closing it</b> takes raises in {outcome} that add up to {cost(budget.value)} (
            {formatInterval(budget.interval, cost)}).
          </p>
        )}
      </div>
      {raw && adjusted && (
        <figure className="gap">
          <figcaption>
            Gap in <b>{positive === undefined ? `average ${outcome}` : `the share with ${outcome} = ${positive}`}</b>
            <small>
              group {baseline} minus group {group}
            </small>
          </figcaption>
          <p className="before">
            <b>{format(raw.value)}</b> as recorded <small>{formatInterval(raw.interval, format)}</small>
          </p>
          <span aria-hidden>→</span>
          <p className="after">
            <b>{format(adjusted.value)}</b> like for like <small>{formatInterval(adjusted.interval, format)}</small>
          </p>
          <small>With {100 * level}% intervals</small>
        </figure>
      )}
    </section>
  );
}
