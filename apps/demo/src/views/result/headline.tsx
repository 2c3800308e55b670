import type { AdaptSummary } from "@fair/adapt";
import type { ReactElement, ReactNode } from "react";
import { counted, formatAmong, formatPoints } from "../../parts/wording.ts";

function LargestGap({ summary }: { summary: AdaptSummary }): ReactNode {
  const { gaps, outcome, baseline, variables, decomposition, strength = 1 } = summary;
  const measured = gaps.filter(({ before, after }) => Number.isFinite(before + after));
  // Of two levels that mirror each other, the later is the "yes".
  const size = (value: number): number => Math.fround(Math.abs(value));
  const gap = measured.toSorted((a, b) => size(a.after) - size(b.after) || size(a.before) - size(b.before)).at(-1);
  if (!gap) return null;
  const { levels, notation } = variables.find(({ name }) => name === outcome) ?? {};
  const level = gap.level ?? (levels?.join() === "0,1" ? "1" : undefined);
  const format = level === undefined ? formatAmong([gap.before, gap.after], notation?.type) : formatPoints;
  const unremoved = decomposition
    ?.find(({ group, level }) => group === gap.group && level === gap.level)
    ?.parts.find(({ kind }) => kind === "unremoved");
  return (
    <figure className="gap">
      <figcaption>
        {gaps.length > 1 ? "Largest remaining gap" : "Gap"} in{" "}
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
      {/* The parts are those of full twins. */}
      {unremoved && strength === 1 && (
        <small>Not removed, and not explained by the graph: {format(unremoved.value)}</small>
      )}
    </figure>
  );
}

export function Headline({ summary }: { summary: AdaptSummary }): ReactElement {
  const { protectedAttribute, baseline, groups, rows, target, strength = 1 } = summary;
  const isToMiddle = target === "barycenter";
  const moved = groups.reduce(
    (count, { label, rows }) => (label === baseline && !isToMiddle ? count : count + rows),
    0,
  );
  return (
    <section className="card headline" aria-label="Summary">
      <div>
        <h2>
          {isToMiddle ? (
            <>
              What if every group of {protectedAttribute[0]} met <em>in the middle</em>?
            </>
          ) : (
            <>
              What if everyone’s {protectedAttribute[0]} had been <em>{baseline}</em>?
            </>
          )}
        </h2>
        <p>
          Fair gave {counted(moved, "person", "people")} a <b>twin</b>: the record they would likely have had in{" "}
          {isToMiddle ? "a group midway between all" : "that group"}. Swapping the label is not enough, so all that the
          group affects in <a href="#graph">the graph</a> moves too. Putting twins in people’s place is called{" "}
          <b>adapting</b> the data.
          {isToMiddle && ` Every twin is labelled ${baseline}.`}
          {strength < 1 && ` At strength ${strength}, people move only ${100 * strength}% of the way.`}
          {rows.dropped > 0 && ` Left out for missing cells: ${counted(rows.dropped, "row")}.`}
        </p>
      </div>
      <LargestGap summary={summary} />
    </section>
  );
}
