import type { ReactElement } from "react";
import { Checkbox } from "../../parts/fields.tsx";
import { TableHead } from "../../parts/layout.tsx";
import { type Edge, hasEdge } from "../../setup/choices.ts";
import { setArrow, setHiddenCause, setVariable } from "../../setup/graph-draft.ts";
import { markFair } from "../../setup/setup.ts";
import type { Workspace } from "../../setup/use-workspace.ts";

interface Props {
  readonly workspace: Workspace;
  readonly name: string;
  readonly variables: readonly string[];
}

function CauseRow({ workspace, edge }: { workspace: Workspace; edge: Edge }): ReactElement {
  const { draft, choices, change, edit } = workspace;
  const [cause, effect] = edge;
  const isCause = hasEdge(draft.parts.directed, edge);
  return (
    <tr>
      <th scope="row">{cause}</th>
      <td>
        <Checkbox
          label={`${cause} affects ${effect}`}
          hidesLabel
          checked={isCause}
          onChange={(isOn) => edit(setArrow(draft.parts, edge, isOn))}
        />
      </td>
      <td>
        <Checkbox
          label={`The effect of ${cause} on ${effect} is fair`}
          hidesLabel
          disabled={!isCause}
          checked={isCause && hasEdge(choices.fairEdges, edge)}
          onChange={(isOn) => change(markFair(edge, isOn))}
        />
      </td>
      <td>
        <Checkbox
          label={`${cause} and ${effect} share a hidden cause`}
          hidesLabel
          checked={draft.graph.siblings(effect).includes(cause)}
          onChange={(isOn) => edit(setHiddenCause(draft.parts, edge, isOn))}
        />
      </td>
    </tr>
  );
}

export function VariableForm({ workspace, name, variables }: Props): ReactElement {
  const { draft, choices, change, edit } = workspace;
  const { protectedAttribute = "" } = choices;
  const isResolving = choices.resolving.includes(name);
  const canResolve = isResolving || draft.graph.ancestors(name).includes(protectedAttribute);
  const resolve = (isOn: boolean): void =>
    change(({ choices: { resolving } }) => ({
      choices: { resolving: [...resolving.filter((other) => other !== name), ...(isOn ? [name] : [])] },
    }));
  return (
    <>
      <table className="causes">
        <TableHead names={["Variable", `Affects ${name}`, "That is fair", "Shares a hidden cause"]} />
        <tbody>
          {variables.map(
            (other) => other !== name && <CauseRow key={other} workspace={workspace} edge={[other, name]} />,
          )}
        </tbody>
      </table>
      {canResolve && (
        <Checkbox
          label={`Resolving: accept every effect on ${name} as fair, so twins keep it`}
          checked={isResolving}
          onChange={resolve}
        />
      )}
      <button type="button" onClick={() => edit(setVariable(draft.parts, name, false))}>
        Remove {name} from the graph
      </button>
    </>
  );
}
