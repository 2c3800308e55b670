import { plotSpread, plotStability } from "@fair/plot";
import { type ReactElement, useCallback } from "react";
import { Figure } from "../../parts/figure.tsx";
import { Card } from "../../parts/layout.tsx";
import { CLASSIFIER } from "../../setup/trial.ts";
import type { Verdict } from "../../worker/judge.ts";

export function Stability({ stability }: { stability: NonNullable<Verdict["stability"]> }): ReactElement {
  const { threshold } = CLASSIFIER;
  return (
    <Card
      title="How stable are the decisions?"
      lead="Had other people been sampled, would the adapted model treat the same person the same way?"
    >
      <Figure draw={useCallback((width: number) => plotStability(stability, { width }), [stability])} />
      <Figure draw={useCallback((width: number) => plotSpread(stability, { width, threshold }), [stability])} />
    </Card>
  );
}
