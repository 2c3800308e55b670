import type { ReactElement } from "react";
import { Checkbox } from "../../parts/fields.tsx";
import { possibleControls } from "../../setup/gap-question.ts";
import type { Workspace } from "../../setup/use-workspace.ts";

interface Props {
  readonly workspace: Workspace;
  /** Undefined while the graph's are not known yet. */
  readonly held: readonly string[] | undefined;
}

export function Controls({ workspace, held }: Props): ReactElement {
  const { controls: stated, review, change } = workspace;
  const hold = (name: string, isHeld: boolean): void =>
    change(({ controls = held ?? [] }) => ({
      controls: [...controls.filter((other) => other !== name), ...(isHeld ? [name] : [])],
    }));
  return (
    <fieldset className="controls" disabled={!held}>
      <legend>Hold equal</legend>
      <div>
        {possibleControls(workspace).map((name) => (
          <Checkbox key={name} label={name} checked={!!held?.includes(name)} onChange={(isOn) => hold(name, isOn)} />
        ))}
      </div>
      <small>
        Tick only what you accept as a reason for a difference: holding equal something that the group affects, such as
        a job, hides the part of the gap that runs through it.{" "}
        {review.recipe &&
          !stated &&
          "These come from the graph: the causes that the group does not affect, and resolving variables."}
        {review.recipe && stated && (
          <button type="button" className="link" onClick={() => change(() => ({ controls: undefined }))}>
            Take them from the graph
          </button>
        )}
      </small>
    </fieldset>
  );
}
