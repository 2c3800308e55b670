import { deriveSeed, keyedUniform } from "@fair/core";
import { type Association, associate, FEWEST_SPARE_ROWS } from "./association.js";
import { scoreBoth, scoreClasses } from "./class-scores.js";
import { MOST_CLASSES, type Remainder, remainderOf, type Sample, takeSample, type Variable } from "./sample.js";

/** The rows with a weight, and a value of every one of the variables. */
export function completeRows(rows: Int32Array, variables: readonly Variable[], weights?: Float64Array): Int32Array {
  return rows.filter((row) => weights?.[row] !== 0 && variables.every(({ values }) => !Number.isNaN(values[row])));
}

interface Setting {
  readonly rows: Int32Array;
  readonly given: readonly Variable[];
  readonly weights?: Float64Array;
  readonly seed: number;
  /** Adjusts with a smaller basis and no ridge, for a search that runs on every fit. */
  readonly isQuick?: boolean;
}

/** Tests of independence on one set of rows given one set of variables. They share the costly parts. */
export class Conditioning {
  private whole?: Sample;
  private halves?: Sample[];
  private readonly remainders = new Map<Variable, Remainder>();

  constructor(private readonly setting: Setting) {}

  /** Whether this serves for another setting that has the same weights and seed. */
  serves({ rows, given }: Setting): boolean {
    const same = <Item>(a: ArrayLike<Item>, b: ArrayLike<Item>): boolean =>
      a.length === b.length && Array.from(a).every((item, i) => item === b[i]);
    return same(given, this.setting.given) && same(rows, this.setting.rows);
  }

  get sample(): Sample {
    const { rows, given, weights, isQuick } = this.setting;
    this.whole ??= takeSample(rows, given, weights, isQuick);
    return this.whole;
  }

  /** Undefined when the rows cannot tell: they are too few, or a variable is fixed by the given ones. */
  test(x: Variable, y: Variable): Association | undefined {
    const { rows } = this.setting;
    if (rows.length <= FEWEST_SPARE_ROWS) return undefined;
    const [xIsWide, yIsWide] = [x, y].map(
      ({ kind, values }) => kind === "nominal" && new Set(rows.map((row) => values[row])).size > MOST_CLASSES,
    );
    if (!xIsWide && !yIsWide) return associate(this.sample, this.remainder(x), this.remainder(y));
    const [learning, testing] = this.split();
    const [first, second] =
      xIsWide && yIsWide
        ? scoreBoth(learning, x, y)
        : [xIsWide ? scoreClasses(learning, x, y) : x, yIsWide ? scoreClasses(learning, y, x) : y];
    return associate(testing, remainderOf(testing, first), remainderOf(testing, second));
  }

  remainder(variable: Variable): Remainder {
    const remainder = this.remainders.get(variable) ?? remainderOf(this.sample, variable);
    this.remainders.set(variable, remainder);
    return remainder;
  }

  /** Of each two rows in turn, a random one goes to each half. */
  private split(): Sample[] {
    const { rows, given, weights, seed, isQuick } = this.setting;
    const stream = deriveSeed(seed, "halves");
    const halfOf = (index: number): number => (index + Math.floor(2 * keyedUniform(stream, index >> 1))) % 2;
    const rowsOf = (half: number): Int32Array => rows.filter((_, index) => halfOf(index) === half);
    this.halves ??= [0, 1].map((half) => takeSample(rowsOf(half), given, weights, isQuick));
    return this.halves;
  }
}
