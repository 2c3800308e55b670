import { type ReactElement, useRef, useState } from "react";
import { Card } from "../../parts/layout.tsx";
import type { Workspace } from "../../setup/use-workspace.ts";
import { UndoRedo } from "../undo-redo.tsx";
import { connectInOrder } from "./connect-in-order.ts";
import { Drawing } from "./drawing.tsx";
import { GraphText } from "./graph-text.tsx";
import { Inspector } from "./inspector.tsx";
import { Legend } from "./legend.tsx";
import { Roles } from "./roles.tsx";
import type { Selection } from "./selection.ts";
import { Suggestions, useSuggestions } from "./suggestions.tsx";
import { TextMarks } from "./text-marks.tsx";
import { Tiers } from "./tiers.tsx";

export function GraphView({ workspace }: { workspace: Workspace }): ReactElement {
  const { dataset, draft, choices, edit } = workspace;
  const [selection, select] = useState<Selection>();
  const form = useRef<HTMLFieldSetElement>(null);
  const reveal = (next: Selection | undefined): void => {
    select(next);
    // On a narrow screen the form is below the drawing. On a wide one it follows the page, but scrolls by itself.
    if (next && matchMedia("(width < 56rem)").matches) form.current?.scrollIntoView({ behavior: "smooth" });
    else if (next) form.current?.parentElement?.scrollTo(0, 0);
  };
  const suggestions = useSuggestions(workspace);
  const canConnect = draft.parts.directed.length === 0 && choices.protectedAttribute !== undefined && !draft.fault;
  return (
    <>
      <Roles workspace={workspace} />
      <Tiers workspace={workspace} />
      <Card
        title="What causes what"
        lead="An arrow says that one thing may affect another. Drag from one variable to another to draw one; with a finger, hold it first. Press a variable or an arrow to change it."
      >
        <div className="editor">
          <div>
            <div className="row">
              <UndoRedo workspace={workspace} />
              {canConnect && (
                <button type="button" onClick={() => edit(connectInOrder(draft.parts, dataset, choices))}>
                  Let each column affect all later ones
                </button>
              )}
            </div>
            <Drawing workspace={workspace} missingEdges={suggestions.edges} selection={selection} onSelect={reveal} />
            <Legend />
            <Suggestions workspace={workspace} {...suggestions} />
          </div>
          <div>
            <fieldset ref={form} disabled={draft.fault?.isInText} aria-label="Edit the graph">
              <Inspector workspace={workspace} selection={selection} onSelect={select} />
            </fieldset>
            <GraphText workspace={workspace} />
            <TextMarks workspace={workspace} />
          </div>
        </div>
      </Card>
    </>
  );
}
