import type { Progress } from "@fair/core";
import { printable } from "@fair/core/internal";
import { CLEAR_LINE, type Terminal } from "./terminal.js";

const BAR_WIDTH = 24;
const REDRAW_MS = 80;

function describe({ stage, done, total }: Progress): string {
  if (!Number.isFinite(total)) return `${done.toLocaleString("en-US")} ${stage}`;
  const share = total > 0 ? Math.min(1, done / total) : 1;
  const bar = "#".repeat(Math.round(share * BAR_WIDTH)).padEnd(BAR_WIDTH, "-");
  return `[${bar}] ${String(Math.floor(100 * share)).padStart(3)}% ${stage}`;
}

/** Draws on a terminal only, so that logs stay clean. Without a finite total it shows a count. */
export function progressBar({ stderr }: Terminal): ((progress: Progress) => void) | undefined {
  if (!stderr.isTTY) return undefined;
  let drawnAt = -Infinity;
  return (progress) => {
    if (progress.done >= progress.total) stderr.write(CLEAR_LINE);
    else if (performance.now() - drawnAt >= REDRAW_MS) {
      drawnAt = performance.now();
      stderr.write(CLEAR_LINE + printable(describe(progress)).slice(0, (stderr.columns || 80) - 1));
    }
  };
}
