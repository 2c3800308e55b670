import type { Detection } from "@fair/adapt";
import type { ReactElement } from "react";
import { Card, Notice } from "../../parts/layout.tsx";

function verdictOf({ detected, conclusive, giveaways }: Detection): string {
  if (!detected) return conclusive ? "not told apart" : "too few people to tell";
  return giveaways.length > 0 ? `told apart, by ${giveaways.join(", ")}` : "told apart";
}

interface Props {
  readonly detection: readonly Detection[];
  readonly strength: number;
}

export function Detector({ detection, strength }: Props): ReactElement {
  const isSplit = new Set(detection.map(({ group }) => group)).size < detection.length;
  return (
    <Card
      title="Do the twins give their group away?"
      lead="A detector tries to tell each group from the baseline by the variables that moved. Its score (AUC) is 0.5 for guessing, and 1 for telling everyone."
    >
      {strength < 1 && (
        <Notice tone="caution">
          This verdict is on full twins. At strength {strength}, your data keep a part of the difference by design.
        </Notice>
      )}
      {detection.map((entry) => {
        const { group, variables, before, after, interval, detected, conclusive } = entry;
        const name = isSplit ? `${group} (${variables.join(", ")})` : group;
        return (
          <Notice key={name} tone={detected ? "caution" : conclusive && strength === 1 ? "good" : "plain"}>
            <b>
              Group {name}: {verdictOf(entry)}.
            </b>{" "}
            It scores {before.toFixed(2)} as recorded, and {after.toFixed(2)} with full twins (
            {interval.map((end) => end.toFixed(2)).join(" to ")}).
          </Notice>
        );
      })}
    </Card>
  );
}
