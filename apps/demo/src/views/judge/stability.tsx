import { plotSpread, plotStability } from "@fair/plot";
import { type ReactElement, useCallback } from "react";
import { Figure } from "../../parts/figure.tsx";
import { Card } from "../../parts/layout.tsx";
import type { Verdict } from "../../worker/judge.ts";

interface Props {
  readonly stability: NonNullable<Verdict["stability"]>;
  readonly threshold: number;
}

export function Stability({ stability, threshold }: Props): ReactElement {
  return (
    <Card
      title="How stable are the decisions?"
      lead="Had other people been sampled, would the adapted model treat the same person the same way?"
    >
      <Figure draw={useCallback((width: number) => plotStability(stability, { width }), [stability])} />
      <Figure
        draw={useCallback((width: number) => plotSpread(stability, { width, threshold }), [stability, threshold])}
      />
    </Card>
  );
}
