import { type ReactElement, useCallback } from "react";
import { Figure } from "../../parts/figure.tsx";
import { Card, Warnings } from "../../parts/layout.tsx";
import type { Result } from "../../setup/use-adaptation.ts";
import type { FigureName } from "../../worker/figures.ts";
import { Detector } from "./detector.tsx";
import { Headline } from "./headline.tsx";
import { People, type PeopleProps } from "./people.tsx";

function FitFigure({ result: { worker }, name }: { result: Result; name: FigureName }): ReactElement {
  return <Figure draw={useCallback((width: number) => worker().draw(name, width), [worker, name])} />;
}

export function ResultView({ result, browsing }: PeopleProps): ReactElement {
  const { outcome, variables, warnings, baseline, target, strength = 1, detection = [] } = result.summary;
  const movesOthers = variables.some(({ name, role }) => role === "adapted" && name !== outcome);
  return (
    <>
      <Headline summary={result.summary} />
      <Warnings warnings={warnings} />
      <People result={result} browsing={browsing} />
      {outcome !== undefined && (
        <div className="pair">
          <Card
            title="The gap, before and after"
            lead={`What remains comes ${strength < 1 ? "from moving only part of the way, " : ""}from chance, from background that twins keep, and from effects accepted as fair.`}
          >
            <FitFigure result={result} name="gaps" />
            <FitFigure result={result} name="outcome" />
          </Card>
          <Card
            title="The parts of the gap"
            lead={`Direct is the group’s own effect on ${outcome}, and indirect runs through another variable: adapting removes both. Joint stands for the two where a hidden cause keeps them from being told apart. Spurious is the part that the group does not cause. Unremoved is what the fit left, and the graph does not explain.${strength < 1 ? " These are the parts at full strength." : ""}`}
          >
            <FitFigure result={result} name="decomposition" />
          </Card>
        </div>
      )}
      {detection.length > 0 && <Detector detection={detection} strength={strength} />}
      {movesOthers && (
        <Card
          title="What else moved"
          lead={`After adapting, each group should look much like ${target === "barycenter" ? "the others" : `the baseline, ${baseline},`} in these variables.`}
        >
          <FitFigure result={result} name="variables" />
        </Card>
      )}
    </>
  );
}
