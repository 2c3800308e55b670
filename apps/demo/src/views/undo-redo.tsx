import type { ReactElement } from "react";
import type { Workspace } from "../setup/use-workspace.ts";

export function UndoRedo({ workspace: { undo, redo } }: { workspace: Workspace }): ReactElement {
  return (
    <>
      <button type="button" disabled={!undo} onClick={undo}>
        Undo
      </button>
      <button type="button" disabled={!redo} onClick={redo}>
        Redo
      </button>
    </>
  );
}
