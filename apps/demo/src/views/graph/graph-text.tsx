import { type ReactElement, useRef } from "react";
import { Field } from "../../parts/fields.tsx";
import { draftFromText } from "../../setup/graph-draft.ts";
import type { Workspace } from "../../setup/use-workspace.ts";

export function GraphText({ workspace: { dataset, draft, edit } }: { workspace: Workspace }): ReactElement {
  const isTyping = useRef(false);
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
          onBlur={() => {
            isTyping.current = false;
          }}
          onChange={({ target }) => {
            edit(draftFromText(target.value, draft, columns), isTyping.current);
            isTyping.current = true;
          }}
        />
      )}
    </Field>
  );
}
