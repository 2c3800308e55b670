import type { ReactElement } from "react";
import { columnOf, isNumeric, kindOf } from "../../data/dataset.ts";
import { asOptions, Checkbox, Select } from "../../parts/fields.tsx";
import { Card } from "../../parts/layout.tsx";
import type { Choices } from "../../setup/choices.ts";
import { draftFromParts, setVariable } from "../../setup/graph-draft.ts";
import type { Workspace } from "../../setup/use-workspace.ts";

export function Roles({ workspace }: { workspace: Workspace }): ReactElement {
  const { dataset, draft, choices, choose, edit } = workspace;
  const { protectedAttribute, outcome, id } = choices;
  const columns = dataset.columns.filter(({ name }) => name && name !== id);
  const groupings = columns.filter(({ name, values = [] }) => values.length > 1 && name !== outcome);
  const outcomeColumn = columnOf(dataset, outcome);
  const levels =
    outcomeColumn && !isNumeric(kindOf(outcomeColumn, choices.kinds.get(outcomeColumn.name))) && outcomeColumn.values;
  const assign = (name: string, changes: Partial<Choices>): void => {
    choose(changes);
    if (!draft.graph.has(name) && !draft.fault?.isInText) edit(draftFromParts(setVariable(draft.parts, name, true)));
  };
  return (
    <Card title="The question">
      <div className="fields">
        <Select
          label="Protected attribute"
          hint="The group that should not matter."
          value={protectedAttribute}
          options={asOptions(groupings.map(({ name }) => name))}
          onChange={(name) => assign(name, { protectedAttribute: name, baseline: undefined })}
        />
        <Select
          label="Baseline"
          hint="Everyone gets a twin in this group."
          value={choices.baseline}
          options={asOptions(columnOf(dataset, protectedAttribute)?.values ?? [])}
          onChange={(baseline) => choose({ baseline })}
        />
        <Select
          label="Outcome"
          hint="The result whose gap is measured."
          value={outcome}
          options={asOptions(columns.map(({ name }) => name).filter((name) => name !== protectedAttribute))}
          onChange={(name) => assign(name, { outcome: name, positive: undefined })}
          none="None"
          onNone={() => choose({ outcome: undefined, positive: undefined })}
        />
        {levels && (
          <Select
            label="Favorable value"
            hint="The gap is in the share who have it."
            value={choices.positive}
            options={asOptions(levels)}
            onChange={(positive) => choose({ positive })}
            none="Not stated"
            onNone={() => choose({ positive: undefined })}
          />
        )}
      </div>
      <Checkbox
        label="Also move background variables that go with the group but are not caused by it"
        checked={choices.spurious === "remove"}
        onChange={(removes) => choose({ spurious: removes ? "remove" : "keep" })}
      />
    </Card>
  );
}
