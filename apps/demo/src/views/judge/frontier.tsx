import { plotFrontier } from "@fair/plot";
import { type ReactElement, useCallback, useState } from "react";
import { Figure } from "../../parts/figure.tsx";
import { Card } from "../../parts/layout.tsx";
import { StrengthSlider } from "../../parts/strength-slider.tsx";
import { formatPoints, formatShare } from "../../parts/wording.ts";
import type { Workspace } from "../../setup/use-workspace.ts";
import type { Verdict } from "../../worker/judge.ts";

interface Props {
  readonly workspace: Workspace;
  readonly frontier: NonNullable<Verdict["frontier"]>;
}

export function Frontier({ workspace: { choices, choose }, frontier }: Props): ReactElement {
  const [strength, setStrength] = useState(choices.strength);
  const metrics = frontier.find((point) => point.strength === strength)?.metrics;
  const accuracy = metrics?.overall.accuracy.value ?? null;
  const gap = metrics?.disparities.demographicParityDifference.value ?? null;
  return (
    <Card
      title="What does parity cost?"
      lead="People can be moved only part of the way to their twins. Each point is a model trained and tested at one strength, on one drawn twin for each person, so it can differ a little from the fair score above."
    >
      <div className="row">
        <StrengthSlider value={strength} onChange={setStrength} />
        <button type="button" disabled={strength === choices.strength} onClick={() => choose({ strength })}>
          Use this strength
        </button>
      </div>
      <p role="status">
        At strength {strength}: accuracy <b>{accuracy === null ? "undefined" : formatShare(accuracy)}</b>, parity gap{" "}
        <b>{gap === null ? "undefined" : formatPoints(gap)}</b>.
      </p>
      <Figure draw={useCallback((width: number) => plotFrontier({ frontier }, { width }), [frontier])} />
    </Card>
  );
}
