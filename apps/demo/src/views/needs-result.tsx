import { Fragment, type ReactNode } from "react";
import { Card } from "../parts/layout.tsx";
import type { Adaptation, Result } from "../setup/use-adaptation.ts";

interface Props {
  readonly adaptation: Adaptation;
  readonly children: (result: Result) => ReactNode;
}

export function NeedsResult({ adaptation: { result, job }, children }: Props): ReactNode {
  if (result) return <Fragment key={result.key}>{children(result)}</Fragment>;
  if (job.isRunning) return <Card title="Finding everyone’s twin" lead="You can look at the other views meanwhile." />;
  return (
    <Card title="No twins yet">
      <p>
        Say what causes what under <a href="#graph">Graph</a>, and then press Adapt.
      </p>
    </Card>
  );
}
