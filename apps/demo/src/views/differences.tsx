import type { ReactNode } from "react";
import { Notice } from "../parts/layout.tsx";
import type { Workspace } from "../setup/use-workspace.ts";

/** What the visitor chose that does not count as it was chosen. */
export function Differences({ workspace: { differences, choices, choose } }: { workspace: Workspace }): ReactNode {
  if (differences.length === 0) return null;
  return (
    <Notice tone="caution">
      {differences.join(" ")}{" "}
      <button type="button" className="link" onClick={() => choose(choices)}>
        Keep things as they are now
      </button>
    </Notice>
  );
}
