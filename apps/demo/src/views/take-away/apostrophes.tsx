import type { ReactNode } from "react";
import { Notice } from "../../parts/layout.tsx";

export function Apostrophes({ columns }: { columns: readonly string[] }): ReactNode {
  if (columns.length === 0) return null;
  return (
    <Notice tone="caution">
      In the CSV, some cells gain an apostrophe in: {columns.join(", ")}. To match them with your own file, untick the
      box about formulas.
    </Notice>
  );
}
