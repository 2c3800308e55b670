import type { AdaptSummary } from "@fair/adapt";
import type { ReactElement, ReactNode } from "react";
import { counted, formatAmong, formatPoints } from "../../parts/wording.ts";

function LargestGap({ summary: { gaps, outcome, baseline, variables } }: { summary: AdaptSummary }): ReactNode {
  const measured = gaps.filter(({ before, after }) => Number.isFinite(before + after));
  // Of two levels that mirror each other, the later is the "yes".
  const gap = measured.toSorted((a, b) => Math.fround(Math.abs(a.before)) - Math.fround(Math.abs(b.before))).at(-1);
  if (!gap) return null;
  const isZeroOrOne = variables.find(({ name }) => name === outcome)?.levels?.join() === "0,1";
  const level = gap.level ?? (isZeroOrOne ? "1" : undefined);
  const format = level === undefined ? formatAmong([gap.before, gap.after]) : formatPoints;
  return (
    <figure className="gap">
      <figcaption>
        {gaps.length > 1 ? "Largest gap" : "Gap"} in{" "}
        <b>{level === undefined ? `average ${outcome}` : `the share with ${outcome} = ${level}`}</b>
        <small>
          group {baseline} minus group {gap.group}
        </small>
      </figcaption>
      <p className="before">
        <b>{format(gap.before)}</b> as recorded
      </p>
      <span aria-hidden>→</span>
      <p className="after">
        <b>{format(gap.after)}</b> with twins
      </p>
    </figure>
  );
}

export function Headline({ summary }: { summary: AdaptSummary }): ReactElement {
  const { protectedAttribute, baseline, groups, rows } = summary;
  const moved = groups.reduce((count, { label, rows }) => (label === baseline ? count : count + rows), 0);
  return (
    <section className="card headline" aria-label="Summary">
      <div>
        <h2>
          What if everyone’s {protectedAttribute[0]} had been <em>{baseline}</em>?
        </h2>
        <p>
          Fair gave {counted(moved, "person", "people")} a <b>twin</b>: the record they would likely have had in that
          group. Swapping the label is not enough, so all that the group affects in <a href="#graph">the graph</a> moves
          too. Putting twins in people’s place is called <b>adapting</b> the data.
          {rows.dropped > 0 && ` Left out for missing cells: ${counted(rows.dropped, "row")}.`}
        </p>
      </div>
      <LargestGap summary={summary} />
    </section>
  );
}
