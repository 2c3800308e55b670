import type { PeerRun } from "../running/peers.js";

/** Inclusive bounds. */
export interface Target {
  readonly least?: number;
  readonly most?: number;
}

export interface Figure {
  readonly name: string;
  /** NaN when it needs a peer that did not run. */
  readonly value: number;
  /** Decimals. Default: three significant digits. */
  readonly digits?: number;
  /** One entry for each of the report's `beside` columns. */
  readonly beside?: readonly (number | undefined)[];
  readonly target?: Target;
}

/** One table. */
export interface Report {
  readonly title: string;
  /** The headers of what the figures are set beside. */
  readonly beside?: readonly string[];
  readonly figures: readonly Figure[];
  readonly note?: string;
}

/** Undefined without a target or a value. */
export function isMet({ value, target }: Figure): boolean | undefined {
  if (!target || Number.isNaN(value)) return undefined;
  return value >= (target.least ?? value) && value <= (target.most ?? value);
}

/** A time in seconds, and then in yardsticks beside its target and beside a peer's recorded yardsticks. */
export function timeFigures(
  name: string,
  seconds: number,
  yardstick: PeerRun,
  most: number,
  recorded?: number,
): Figure[] {
  return [
    { name: `${name}, seconds`, value: seconds },
    { name: `${name}, yardsticks`, value: seconds / yardstick.seconds, beside: [recorded], target: { most } },
  ];
}
