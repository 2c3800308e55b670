import type { KindDeclaration } from "@fair/core";
import type { ReactElement } from "react";
import { asOptions, type Option, Select } from "../../parts/fields.tsx";
import { Card, Notice, Warnings } from "../../parts/layout.tsx";
import { counted } from "../../parts/wording.ts";
import type { Choices } from "../../setup/choices.ts";
import { draftFromParts, setVariable } from "../../setup/graph-draft.ts";
import type { Workspace } from "../../setup/use-workspace.ts";
import { Differences } from "../differences.tsx";
import { UndoRedo } from "../undo-redo.tsx";
import { ColumnKindField } from "./column-kind.tsx";

const MISSING: Option<Choices["missing"]>[] = [
  ["learn", "Learn who has blanks"],
  ["keep", "Learn, and allow new blanks"],
  ["drop", "Leave the row out"],
  ["error", "Stop and tell me"],
];

export function Columns({ workspace }: { workspace: Workspace }): ReactElement {
  const { dataset, choices, choose, change, notes = [] } = workspace;
  const declare = (name: string, kind: KindDeclaration | undefined): void =>
    change((stated) => {
      const kinds = new Map(stated.choices.kinds);
      if (kind) kinds.set(name, kind);
      else kinds.delete(name);
      return { choices: { kinds } };
    });
  const chooseId = (id?: string): void =>
    change(({ draft }) => {
      const isDrawn = id !== undefined && draft.graph.has(id) && !draft.fault?.isInText;
      return { choices: { id }, draft: isDrawn ? draftFromParts(setVariable(draft.parts, id, false)) : draft };
    }, "id");
  const size = `${counted(dataset.rowCount, "row")} and ${counted(dataset.columns.length, "column")}`;
  return (
    <Card
      title={`Columns of ${dataset.file.name}`}
      lead={`${size}. A column’s kind decides how its values can move, so correct any that is wrong.`}
    >
      {notes.length > 0 && <Notice tone="plain">{notes.join(" ")}</Notice>}
      <Differences workspace={workspace} />
      <Warnings warnings={dataset.warnings} />
      <ul className="columns">
        {dataset.columns.map((column) => (
          <li key={column.name}>
            <div>
              <b>{column.name || "(no name)"}</b>
              <small>
                {column.samples.join(", ")}
                {column.samples.length < (column.values?.length ?? Infinity) && ", …"}
              </small>
            </div>
            {column.name === choices.id ? (
              <span className="lead">The ID, which is never changed</span>
            ) : (
              <ColumnKindField
                column={column}
                declared={choices.kinds.get(column.name)}
                onChange={(kind) => declare(column.name, kind)}
              />
            )}
          </li>
        ))}
      </ul>
      <div className="fields">
        <Select
          label="ID column"
          hint="With an ID, a person gets the same twin wherever their row is."
          value={choices.id}
          options={asOptions(dataset.columns.map(({ name }) => name).filter(Boolean))}
          onChange={chooseId}
          none="None"
          onNone={() => chooseId()}
        />
        <Select
          label="Missing cells"
          hint="When they are learned, twins have blanks as often as the baseline does."
          value={choices.missing}
          options={MISSING}
          onChange={(missing) => choose({ missing })}
        />
      </div>
      <div className="row">
        <a className="button primary" href="#gap">
          Next: the gap
        </a>
        <a className="button" href="#graph">
          Draw the graph
        </a>
        <UndoRedo workspace={workspace} />
      </div>
    </Card>
  );
}
