import { type ReactElement, useCallback } from "react";
import { Figure } from "../../parts/figure.tsx";
import { Card, Warnings } from "../../parts/layout.tsx";
import type { Result } from "../../setup/use-adaptation.ts";
import type { FigureName } from "../../worker/figures.ts";
import { Headline } from "./headline.tsx";
import { People } from "./people.tsx";

function FitFigure({ result: { worker }, name }: { result: Result; name: FigureName }): ReactElement {
  return <Figure draw={useCallback((width: number) => worker().draw(name, width), [worker, name])} />;
}

export function ResultView({ result }: { result: Result }): ReactElement {
  const { outcome, variables, warnings, baseline } = result.summary;
  const movesOthers = variables.some(({ name, role }) => role === "adapted" && name !== outcome);
  return (
    <>
      <Headline summary={result.summary} />
      <Warnings warnings={warnings} />
      <People result={result} />
      {outcome !== undefined && (
        <div className="pair">
          <Card
            title="The gap, before and after"
            lead="What remains comes from chance, from background that twins keep, and from effects accepted as fair."
          >
            <FitFigure result={result} name="gaps" />
            <FitFigure result={result} name="outcome" />
          </Card>
          <Card
            title="The parts of the gap"
            lead={`Direct is the group’s own effect on ${outcome}, and indirect runs through another variable: adapting removes both. Spurious is the part that the group does not cause.`}
          >
            <FitFigure result={result} name="decomposition" />
          </Card>
        </div>
      )}
      {movesOthers && (
        <Card
          title="What else moved"
          lead={`After adapting, each group should look much like the baseline, ${baseline}, in these variables.`}
        >
          <FitFigure result={result} name="variables" />
        </Card>
      )}
    </>
  );
}
