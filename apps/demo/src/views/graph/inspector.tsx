import { type ReactElement, useState } from "react";
import { absentFrom } from "../../data/dataset.ts";
import { asOptions, Select } from "../../parts/fields.tsx";
import { counted } from "../../parts/wording.ts";
import { MOST_VARIABLES, setVariable } from "../../setup/graph-draft.ts";
import type { Workspace } from "../../setup/use-workspace.ts";
import { EdgeList } from "./edge-list.tsx";
import { describeLine, edgesOf, type Selection } from "./selection.ts";
import { VariableForm } from "./variable-form.tsx";

interface Props {
  readonly workspace: Workspace;
  readonly selection: Selection | undefined;
  readonly onSelect: (selection: Selection | undefined) => void;
}

export function Inspector({ workspace, selection, onSelect }: Props): ReactElement {
  const { dataset, draft, choices, edit } = workspace;
  const columns = dataset.columns.map(({ name }) => name);
  const variables = [...columns.filter((name) => draft.graph.has(name)), ...absentFrom(dataset, draft.graph.nodes)];
  const unused = columns.filter((name) => name && name !== choices.id && !draft.graph.has(name));
  const variable = selection && "variable" in selection && draft.graph.has(selection.variable) && selection.variable;
  const [picked, pick] = useState<string>();
  const candidate = unused.find((name) => name === picked);
  const add = (name: string): void => {
    edit(setVariable(draft.parts, name, true));
    onSelect({ variable: name });
  };
  return (
    <div className="panel">
      <Select
        label="Edit a variable"
        value={variable || undefined}
        options={asOptions(variables)}
        onChange={(variable) => onSelect({ variable })}
        onNone={() => onSelect(undefined)}
      />
      {variable && <VariableForm workspace={workspace} name={variable} variables={variables} />}
      {selection &&
        "lines" in selection &&
        selection.lines.map((line) => (
          <EdgeList key={describeLine(line)} workspace={workspace} edges={edgesOf(line)} kind={line.kind} />
        ))}
      {!selection && (
        <small>
          Pick a variable to set its causes, or to accept the group’s effect on it as fair. By keyboard in the drawing:{" "}
          <kbd>Enter</kbd> picks, <kbd>Shift</kbd>+<kbd>Enter</kbd> on another variable draws an arrow to it, and{" "}
          <kbd>Delete</kbd> removes.
        </small>
      )}
      {unused.length > 0 && variables.length < MOST_VARIABLES && (
        <>
          <Select
            label="Add a column to the graph"
            hint={`Outside the graph, and so passed on unchanged: ${counted(unused.length, "column")}.`}
            value={candidate}
            options={asOptions(unused)}
            onChange={pick}
          />
          {candidate !== undefined && (
            <button type="button" onClick={() => add(candidate)}>
              Add {candidate}
            </button>
          )}
        </>
      )}
    </div>
  );
}
