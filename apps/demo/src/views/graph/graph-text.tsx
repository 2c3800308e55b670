import type { ReactElement } from "react";
import { Field } from "../../parts/fields.tsx";
import { draftFromText } from "../../setup/graph-draft.ts";
import type { Workspace } from "../../setup/use-workspace.ts";

export function GraphText({ workspace: { dataset, draft, change } }: { workspace: Workspace }): ReactElement {
  const columns = dataset.columns.map(({ name }) => name);
  return (
    <Field label="The graph as text" hint="a -> b is an arrow, and a <-> b a hidden common cause. DAGitty text works.">
      {(attributes) => (
        <textarea
          {...attributes}
          rows={Math.min(14, Math.max(4, draft.text.split("\n").length + 1))}
          spellCheck={false}
          autoCapitalize="off"
          wrap="off"
          aria-invalid={!!draft.fault?.isInText}
          value={draft.text}
          onChange={({ target }) => {
            const typed = draftFromText(target.value, draft, columns);
            change(() => ({ draft: typed }), "text");
          }}
        />
      )}
    </Field>
  );
}
