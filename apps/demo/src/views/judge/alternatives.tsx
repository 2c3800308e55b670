import { plotAlternatives } from "@fair/plot";
import { type ReactElement, useCallback } from "react";
import { Figure } from "../../parts/figure.tsx";
import { Card, Notice } from "../../parts/layout.tsx";
import type { Verdict } from "../../worker/judge.ts";

export function Alternatives({ comparison }: { comparison: NonNullable<Verdict["comparison"]> }): ReactElement {
  const [verdict, ...details] = comparison.findings;
  return (
    <Card
      title="Would something simpler do?"
      lead="Dropping the group’s column, a cutoff for each group and repairing the scores need no graph. All are tested on the same people, and give as many a yes as the original model does, so the fair score’s figures differ from those above."
    >
      <Notice tone="plain">{verdict}</Notice>
      <Figure draw={useCallback((width: number) => plotAlternatives({ comparison }, { width }), [comparison])} />
      <details>
        <summary>Each simpler method in words</summary>
        <ul className="findings">
          {details.map((finding) => (
            <li key={finding}>{finding}</li>
          ))}
        </ul>
      </details>
    </Card>
  );
}
