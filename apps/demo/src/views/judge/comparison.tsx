import type { ReactElement } from "react";
import { Card, Scroller, TableHead, Warnings } from "../../parts/layout.tsx";
import { counted, formatInterval, formatPoints, formatShare } from "../../parts/wording.ts";
import type { Recipe } from "../../setup/choices.ts";
import type { Verdict } from "../../worker/judge.ts";
import { Provenance } from "./provenance.tsx";

type Metrics = Verdict["before"];
type Estimate = Metrics["overall"]["accuracy"];

interface Measure {
  readonly label: string;
  readonly meaning: string;
  readonly of: (metrics: Metrics) => Estimate;
  readonly format: (value: number) => string;
}

const ENOUGH_REPLICATES = 40;

function measuresOf({ groups }: Metrics): Measure[] {
  return [
    {
      label: "Accuracy",
      meaning: "Decisions that match the recorded outcome",
      of: ({ overall }) => overall.accuracy,
      format: formatShare,
    },
    {
      label: "Parity gap",
      meaning: "The highest share of yeses in a group, minus the lowest",
      of: ({ disparities }) => disparities.demographicParityDifference,
      format: formatPoints,
    },
    ...groups.map(
      ({ label, rows }, index): Measure => ({
        label: `Yeses in group ${label}`,
        meaning: counted(rows, "person", "people"),
        of: ({ groups }) => groups[index].selectionRate,
        format: formatShare,
      }),
    ),
    {
      label: "Opportunity gap",
      meaning: "The same gap, among people whose recorded outcome is a yes",
      of: ({ disparities }) => disparities.equalOpportunity,
      format: formatPoints,
    },
  ];
}

function Reading({ estimate, format }: { estimate: Estimate; format: Measure["format"] }): ReactElement {
  const { value, interval, reason } = estimate;
  return (
    <td>
      <b>{value === null ? "Undefined" : format(value)}</b>
      <small>{interval ? formatInterval(interval, format) : reason}</small>
    </td>
  );
}

export function Comparison({ recipe, verdict }: { recipe: Recipe; verdict: Verdict }): ReactElement {
  const { before, after, counterfactual, summary, trial, unlabelled } = verdict;
  const flips = counterfactual.groups.filter(
    ({ label }) => summary.target === "barycenter" || label !== summary.baseline,
  );
  return (
    <Card
      title="Accuracy and parity"
      lead="Accuracy often falls a little, because the recorded outcomes hold the very gap that adapting removes. In a small group, a gap of several points can be chance."
    >
      <Provenance recipe={recipe} verdict={verdict} />
      <Scroller label="Comparison of the two models">
        <table className="comparison">
          <TableHead names={["Measure", "Original data", "Adapted data"]} />
          <tbody>
            {measuresOf(before).map(({ label, meaning, of, format }) => (
              <tr key={label}>
                <th scope="row">
                  {label} <small>{meaning}</small>
                </th>
                <Reading estimate={of(before)} format={format} />
                <Reading estimate={of(after)} format={format} />
              </tr>
            ))}
          </tbody>
        </table>
      </Scroller>
      {trial.replicates > 0 && (
        <small>
          Under each figure is the range of the middle {100 * before.level}% of {counted(trial.replicates, "replicate")}
          . It covers refitting, but not the choice of people to test on.
          {trial.replicates < ENOUGH_REPLICATES && ` With fewer than ${ENOUGH_REPLICATES}, it tends to be too narrow.`}
        </small>
      )}
      {flips.map(({ label, flipped: { value } }) => (
        <p key={label} hidden={value === null}>
          The model trained on the original data decides otherwise for the full twins of{" "}
          <b>{formatShare(value ?? 0)}</b> of the people in group {label}.
        </p>
      ))}
      {unlabelled > 0 && <p>Left out for having no outcome: {counted(unlabelled, "row")}.</p>}
      <Warnings warnings={[summary, before, after, verdict.stability].flatMap((part) => part?.warnings ?? [])} />
    </Card>
  );
}
