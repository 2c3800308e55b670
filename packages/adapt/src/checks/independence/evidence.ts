// Tests of independence between named columns, for the check of a graph and for the search for one.
import { withoutGaps } from "../cohort.js";
import type { Association } from "./association.js";
import { Conditioning, completeRows } from "./conditioning.js";
import type { Variable } from "./sample.js";

/** Most links show in the values, so they get most of the chance of a false alarm, and who is blank the rest. */
const SHARES_WITH_BLANKS = [0.8, 0.2];

/** Columns, and the rows to test them on, each a different person. */
export interface Subjects {
  readonly columns: ReadonlyMap<string, Variable>;
  readonly rows: Int32Array;
  readonly weights?: Float64Array;
}

export interface Finding extends Association {
  /** The number of rows used. */
  readonly rows: number;
}

interface Settings {
  readonly seed: number;
  readonly isQuick?: boolean;
  /** Variables whose links count even if only those with a blank cause show them, as applicants without a record may. */
  readonly watched?: readonly string[];
}

export class Evidence {
  private readonly findings = new Map<string, Finding | undefined>();
  private readonly parts = new Map<string, { variable: Variable; share: number }[]>();
  private recent?: { key: string; rows: Int32Array; conditioning: Conditioning };

  constructor(
    private readonly subjects: Subjects,
    private readonly settings: Settings,
  ) {}

  /** Undefined when the rows cannot tell. Tests with the same given variables are quickest one after the other. */
  between(first: string, second: string, given: readonly string[]): Finding | undefined {
    const [pair, held] = [[first, second].sort(), given.toSorted()];
    const key = JSON.stringify([pair, held]);
    if (!this.findings.has(key)) this.findings.set(key, this.test(pair, held));
    return this.findings.get(key);
  }

  private test(pair: readonly string[], given: readonly string[]): Finding | undefined {
    const keepsBlanks =
      pair.some((name) => this.settings.watched?.includes(name)) &&
      given.some((name) => this.subjects.columns.get(name)?.values.includes(Number.NaN));
    const { rows, conditioning } = this.holdingEqual(given, keepsBlanks);
    const [xs, ys] = pair.map((name) => this.partsOf(name));
    const found = xs.flatMap((x) =>
      ys.flatMap((y) => {
        const association = conditioning.test(x.variable, y.variable);
        return association ? [{ ...association, pValue: association.pValue / (x.share * y.share) }] : [];
      }),
    );
    if (found.length === 0) return undefined;
    const pValue = Math.min(1, ...found.map((one) => one.pValue));
    return { effect: Math.max(...found.map((one) => one.effect)), pValue, rows: rows.length };
  }

  /** A blank in a tested variable is a value of its own, since whatever decides who is blank is a cause too. */
  private partsOf(name: string): { variable: Variable; share: number }[] {
    if (!this.parts.has(name)) {
      const column = this.subjects.columns.get(name) as Variable;
      const parts = withoutGaps(column, Int32Array.from(column.values.keys()));
      const shares = parts.length > 1 ? SHARES_WITH_BLANKS : [1];
      this.parts.set(
        name,
        parts.map((variable, i) => ({ variable, share: shares[i] })),
      );
    }
    return this.parts.get(name) ?? [];
  }

  /** A blank cause cannot be held equal, and would link all its effects. So its row is left out, unless it is kept. */
  private holdingEqual(
    names: readonly string[],
    keepsBlanks: boolean,
  ): { rows: Int32Array; conditioning: Conditioning } {
    const key = JSON.stringify([names, keepsBlanks]);
    if (this.recent?.key !== key) {
      const { columns, weights } = this.subjects;
      const given = names.flatMap((name) =>
        keepsBlanks ? this.partsOf(name).map(({ variable }) => variable) : (columns.get(name) as Variable),
      );
      const rows = completeRows(this.subjects.rows, given, weights);
      this.recent = { key, rows, conditioning: new Conditioning({ ...this.settings, rows, given, weights }) };
    }
    return this.recent;
  }
}
