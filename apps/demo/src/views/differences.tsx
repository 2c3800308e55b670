import type { ReactNode } from "react";
import { Notice } from "../parts/layout.tsx";
import type { Workspace } from "../setup/use-workspace.ts";

/** What the visitor chose that does not count as it was chosen. */
export function Differences({ workspace: { differences } }: { workspace: Workspace }): ReactNode {
  return differences.length > 0 && <Notice tone="caution">{differences.join(" ")}</Notice>;
}
