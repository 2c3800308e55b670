import type { ReactElement } from "react";
import { Checkbox } from "../../parts/fields.tsx";
import { Card } from "../../parts/layout.tsx";
import type { Workspace } from "../../setup/use-workspace.ts";
import { RoleFields } from "../role-fields.tsx";
import { MoreOptions } from "./more-options.tsx";

export function Roles({ workspace }: { workspace: Workspace }): ReactElement {
  const { choices, choose } = workspace;
  const hint =
    choices.target === "baseline" ? "Everyone gets a twin in this group." : "Gaps are measured from this group.";
  return (
    <Card title="The question">
      <RoleFields workspace={workspace} baselineHint={hint} />
      <Checkbox
        label="Also move background variables that go with the group but are not caused by it"
        checked={choices.spurious === "remove"}
        onChange={(removes) => choose({ spurious: removes ? "remove" : "keep" })}
      />
      <MoreOptions workspace={workspace} />
    </Card>
  );
}
