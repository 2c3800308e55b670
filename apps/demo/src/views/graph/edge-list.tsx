import type { ReactElement } from "react";
import { Checkbox } from "../../parts/fields.tsx";
import { singleClick } from "../../parts/single-click.ts";
import { type Edge, hasEdge } from "../../setup/choices.ts";
import { setArrow, setHiddenCause } from "../../setup/graph-draft.ts";
import { markFair } from "../../setup/setup.ts";
import type { Workspace } from "../../setup/use-workspace.ts";
import type { Line } from "./selection.ts";

interface Props {
  readonly workspace: Workspace;
  readonly edges: readonly Edge[];
  readonly kind: Line["kind"];
}

/** The edges that a selected line stands for. */
export function EdgeList({ workspace, edges, kind }: Props): ReactElement {
  const { draft, choices, change, edit } = workspace;
  if (kind === "suggested") return <small>This link is only suggested. You can add it just below.</small>;
  const isHidden = kind === "bidirected";
  const [present, set] = isHidden ? [draft.parts.bidirected, setHiddenCause] : [draft.parts.directed, setArrow];
  const remaining = edges.filter((edge) => hasEdge(present, isHidden ? (edge.toSorted() as Edge) : edge));
  return (
    <ul className="edges">
      {remaining.map((edge) => {
        const label = edge.join(isHidden ? " ↔ " : " → ");
        return (
          <li key={label} aria-label={label}>
            <b>{label}</b>
            {!isHidden && (
              <Checkbox
                label="Fair"
                checked={hasEdge(choices.fairEdges, edge)}
                onChange={(isOn) => change(markFair(edge, isOn))}
              />
            )}
            <button type="button" onClick={singleClick(() => edit(set(draft.parts, edge, false)))}>
              Remove
            </button>
          </li>
        );
      })}
    </ul>
  );
}
