import type { ReactElement } from "react";
import { columnOf, isNumeric, kindOf } from "../data/dataset.ts";
import { asOptions, Select } from "../parts/fields.tsx";
import { withRoles } from "../setup/choices.ts";
import { draftFromParts, setVariable } from "../setup/graph-draft.ts";
import type { Workspace } from "../setup/use-workspace.ts";

export function RoleFields({ workspace, baselineHint }: { workspace: Workspace; baselineHint: string }): ReactElement {
  const { dataset, choices, choose, change } = workspace;
  const { protectedAttribute, outcome, id } = choices;
  const columns = dataset.columns.filter(({ name }) => name && name !== id);
  const groupings = columns.filter(({ name, values = [] }) => values.length > 1 && name !== outcome);
  const outcomeColumn = columnOf(dataset, outcome);
  const levels =
    outcomeColumn && !isNumeric(kindOf(outcomeColumn, choices.kinds.get(outcomeColumn.name))) && outcomeColumn.values;
  // The column joins the graph. Within a run, one that was only passed in the list leaves it again.
  const assign = (role: "protectedAttribute" | "outcome", name?: string): void =>
    change(({ draft, choices }) => {
      const isAbsent = name !== undefined && !draft.graph.has(name) && !draft.fault?.isInText;
      return {
        choices: withRoles(choices, { [role]: name }),
        draft: isAbsent ? draftFromParts(setVariable(draft.parts, name, true)) : draft,
      };
    }, role);
  return (
    <div className="fields">
      <Select
        label="Protected attribute"
        hint="The group that should not matter."
        value={protectedAttribute}
        options={asOptions(groupings.map(({ name }) => name))}
        onChange={(name) => assign("protectedAttribute", name)}
      />
      <Select
        label="Baseline"
        hint={baselineHint}
        value={choices.baseline}
        options={asOptions(columnOf(dataset, protectedAttribute)?.values ?? [])}
        onChange={(baseline) => choose({ baseline })}
      />
      <Select
        label="Outcome"
        hint="The result whose gap is measured."
        value={outcome}
        options={asOptions(columns.map(({ name }) => name).filter((name) => name !== protectedAttribute))}
        onChange={(name) => assign("outcome", name)}
        none="None"
        onNone={() => assign("outcome")}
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
  );
}
