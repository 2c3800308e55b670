import { is, plural } from "@fair/core/internal";
import { type Cell, grid, note, stack } from "../drawing/blocks.js";
import { contentWidth, demand, type FigureOptions, figure, type Heading, innerWidth } from "../drawing/figure.js";
import { groupName } from "../drawing/group-name.js";
import { boxEntry, type LegendEntry } from "../drawing/legend.js";
import { markup } from "../drawing/markup.js";
import { AFTER, BEFORE, GRAY } from "../drawing/palette.js";
import { categoryCells } from "./category-cells.js";
import type { Trio } from "./comparison.js";
import { numericCells } from "./numeric-cells.js";
import { type BeforeAndAfter, type Populations, readPopulations } from "./populations.js";
import { takeSample } from "./sample.js";

/** The options of `plotVariables`. */
export interface PlotVariablesOptions extends FigureOptions {
  /** The columns to draw. Default: those that the summary says were adapted. */
  readonly columns?: readonly string[];
}

/** The distribution of fewer rows than this says more about each person than about the group. */
const FEWEST_ROWS = 5;
const MOST_GROUPS = 12;

function variableCells(
  populations: Populations,
  name: string,
  withName: boolean,
  height: number,
): { cells: Cell[]; hasLevels: boolean } {
  const { weights, others } = populations;
  const { before, after } = populations.read(name);
  const baseline = takeSample((populations.isBarycenter ? after : before).values, populations.baseline.rows, weights);
  const groups = others.slice(0, MOST_GROUPS).map(({ label, rows }) => ({
    title: [withName && name, others.length > 1 && groupName(label)].filter(Boolean).join(" · "),
    trio: [baseline, takeSample(before.values, rows, weights), takeSample(after.values, rows, weights)] as Trio,
  }));
  const drawable = groups
    .map(({ trio }) => trio)
    .filter((trio) => trio.every((s) => s.values.length >= (populations.hasCounts ? 1 : FEWEST_ROWS)));
  const drawn = before.levels
    ? categoryCells(drawable, before.levels)
    : numericCells(drawable, height, before.notation);
  const tooFew: Omit<Cell, "title"> = {
    caption: "",
    draw: (width) => note(`Not drawn: fewer than ${FEWEST_ROWS} rows have a value.`, width),
  };
  const cells = groups.map(({ title, trio }) => ({ title, ...(drawn[drawable.indexOf(trio)] ?? tooFew) }));
  return { cells, hasLevels: before.levels !== undefined };
}

function heading(title: string, { baseline, isBarycenter, others, weights }: Populations): Heading {
  const group = others.length === 1 ? groupName(others[0].label) : "Each group";
  const dashed: LegendEntry = {
    label: `${group}, before`,
    swatch: markup`<path d="M2 0h17" stroke="${BEFORE}" stroke-width="7" stroke-dasharray="7 3"/>`,
  };
  const afterLine = markup`<path d="M2 0h17" stroke="${AFTER}" stroke-width="7"/>`;
  return {
    title,
    caption: weights ? "Rows are weighted." : "",
    legend: [
      boxEntry(
        isBarycenter ? `Barycenter (twins of ${groupName(baseline.label)})` : `${groupName(baseline.label)} (baseline)`,
        GRAY,
      ),
      dashed,
      { label: `${group}, after`, swatch: afterLine },
    ],
  };
}

/** Summarises the rows once, and gives a function that draws them at any width. */
export function drawDistributions(
  populations: Populations,
  subject: { readonly outcome: string } | { readonly columns: readonly string[] },
): (options: FigureOptions) => string {
  const { others } = populations;
  const isOutcome = "outcome" in subject;
  const isSingle = others.length === 1;
  const height = isSingle ? (isOutcome ? 190 : 110) : 80;
  const variables = (isOutcome ? [subject.outcome] : subject.columns).map((name) =>
    variableCells(populations, name, !isOutcome, height),
  );
  const title = `${isOutcome ? subject.outcome : "Variables"} before and after`;
  const hidden = others.length - MOST_GROUPS;
  const footnote = hidden > 0 ? `Not shown: the ${plural(hidden, "smallest group")}.` : "";
  return (options) => {
    const width = innerWidth(options);
    // With several groups, each variable has its own rows of panels.
    const grids = isSingle
      ? [
          grid(
            variables.flatMap(({ cells }) => cells),
            width,
          ),
        ]
      : variables.map(({ cells, hasLevels }) => grid(cells, width, hasLevels ? 220 : 149));
    const body = variables.length > 0 ? stack(grids, 22) : note("No variable was adapted.", width);
    return figure(heading(title, populations), options, body, footnote);
  };
}

export function adaptedColumns({ variables = [] }: BeforeAndAfter["summary"]): string[] {
  return variables.filter(({ role = "adapted" }) => role === "adapted").map(({ name }) => name);
}

/** Draws the outcome's density or shares in each group, before and after, against the baseline's. Returns SVG. */
export function plotOutcome(adaptation: BeforeAndAfter, options: FigureOptions = {}): string {
  contentWidth("plotOutcome", options, {});
  const populations = readPopulations("plotOutcome", adaptation);
  const { outcome } = adaptation.summary;
  demand(outcome !== undefined, "plotOutcome", "a summary with an outcome. Without one, use plotVariables");
  return drawDistributions(populations, { outcome })(options);
}

/** Draws each variable's density or shares in each group, before and after, against the baseline's. Returns SVG. */
export function plotVariables(adaptation: BeforeAndAfter, options: PlotVariablesOptions = {}): string {
  contentWidth("plotVariables", options, { columns: is.texts });
  const populations = readPopulations("plotVariables", adaptation);
  demand(
    options.columns ?? adaptation.summary.variables,
    "plotVariables",
    'the option "columns", or a summary with variables',
  );
  const columns = options.columns ?? adaptedColumns(adaptation.summary);
  return drawDistributions(populations, { columns })(options);
}
