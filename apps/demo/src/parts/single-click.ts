import type { MouseEventHandler } from "react";

/** For a button that can come to lie under the pointer between the two clicks of a double click. */
export function singleClick(act: () => void): MouseEventHandler {
  return ({ detail }) => detail < 2 && act();
}
