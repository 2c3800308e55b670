import type { TwinVariable } from "@fair/adapt";
import type { ReactElement } from "react";
import { formatCell } from "./wording.ts";

export function isChanged({ observed, twin }: TwinVariable): boolean {
  return String(observed) !== String(twin);
}

/** A table's cell: the person's value, and the twin's where it differs. */
export function ChangeCell({ variable }: { variable: TwinVariable }): ReactElement {
  return (
    <td>
      {formatCell(variable.observed)}
      {isChanged(variable) && <span className="twin"> → {formatCell(variable.twin)}</span>}
    </td>
  );
}
