import type { Notation } from "@fair/core";
import { is, quantityReader } from "@fair/core/internal";
import * as Plot from "@observablehq/plot";
import { type BeforeAndAfter, groupNamed, type Populations, readPopulations } from "../distributions/populations.js";
import { type Sample, takeSample } from "../distributions/sample.js";
import { chooseShape, heightAxis } from "../distributions/shape.js";
import { arrowhead } from "../drawing/arrowhead.js";
import { type Block, type Cell, grid, paragraph, stack } from "../drawing/blocks.js";
import { contentWidth, demand, type FigureOptions, figure, isListOf } from "../drawing/figure.js";
import { groupName } from "../drawing/group-name.js";
import { boxEntry, dotEntry, lineEntry } from "../drawing/legend.js";
import { type Markup, markup } from "../drawing/markup.js";
import { extent, formatPercent, padded } from "../drawing/numbers.js";
import { AFTER, BEFORE, GRAY, INK, MUTED, RULE } from "../drawing/palette.js";
import { panel } from "../drawing/panel.js";
import { textAt } from "../drawing/text.js";
import { cellsAsText, personLabel, type Twin, type TwinVariable } from "./twin.js";

/** The options of `plotRankMatching`. */
export interface PlotRankMatchingOptions extends FigureOptions {
  /** The rows of the fit. With them, each move is drawn over the distributions of the two groups. */
  readonly context?: BeforeAndAfter;
}

const RULER_START = 80;

/** Two rulers, each running through the people who are like this one, and cut at the same rank. */
function rulers(rank: number, [observed, twin]: readonly string[], strength: number, width: number): Block {
  const length = width - RULER_START - 8;
  const x = RULER_START + rank * length;
  const onLeft = rank > 0.5;
  const beside = (y: number, text: string, bold: boolean): Markup =>
    textAt(
      x + (onLeft ? -9 : 9),
      y,
      text,
      { bold, size: bold ? 12 : 11, anchor: onLeft ? "end" : undefined },
      length / 2 - 4,
    );
  const ruler = (y: number, label: string): Markup =>
    markup`${textAt(0, y, label, { size: 11, color: MUTED })}<path d="M${RULER_START} ${y}h${length}" stroke="${RULE}"
      stroke-width="2"/><path d="M${RULER_START} ${y}H${x}" stroke="${MUTED}" stroke-width="5"/>`;
  const content = [
    ruler(21, "Own group"),
    ruler(51, strength < 1 ? "Part way" : "Target"),
    markup`<path d="M${x} 21v20" stroke="${INK}" stroke-width="1.5"/>`,
    arrowhead({ x, y: 21 }, { x, y: 46 }, INK),
    markup`<circle cx="${x}" cy="21" r="5" fill="#fff" stroke="${BEFORE}" stroke-width="2.5"/>`,
    markup`<circle cx="${x}" cy="51" r="5.5" fill="${AFTER}"/>`,
    beside(9, observed, true),
    beside(36, `rank ${formatPercent(rank)}`, false),
    beside(64, twin, true),
  ];
  return { content, height: 78 };
}

function overGroups(values: readonly number[], samples: readonly Sample[], width: number, notation?: Notation): Block {
  const shape = chooseShape(samples, notation);
  const curves = shape.curves(samples);
  const x = { ...shape.axis, domain: padded(extent([...shape.axis.domain, ...values]), 0.02) };
  return panel({ width, height: 52, x, y: { ...heightAxis(curves), bare: true } }, [
    shape.marks(curves),
    Plot.dot([[values[0], 0]], { r: 5.5, fill: "#fff", stroke: BEFORE, strokeWidth: 2.5 }),
    Plot.dot([[values[1], 0]], { r: 4.5, fill: AFTER }),
  ]);
}

/** The variable in the baseline and in the person's group, when it is a number and both have enough rows. */
function groupSamples(populations: Populations, group: string, name: string): Sample[] | undefined {
  const own = groupNamed([populations.baseline, ...populations.others], group);
  const { before } = populations.read(name);
  const samples = [populations.baseline, own].map(({ rows }) => takeSample(before.values, rows, populations.weights));
  return before.levels || samples.some(({ values }) => values.length < 2) ? undefined : samples;
}

function describe(label: string, variables: readonly TwinVariable[], width: number): Block {
  const items = variables.map((variable) => {
    const [observed, twin] = cellsAsText(variable);
    const flag = variable.outside ? " (extrapolated)" : "";
    return `${variable.name}: ${observed}${observed === twin ? "" : ` → ${twin}`}${flag}`;
  });
  return stack(
    items.length === 0 ? [] : [paragraph(label, width, { bold: true }), paragraph(items.join(";  "), width, {}, 60)],
  );
}

/** Draws how one person's rank in their own group gives their twin's value, variable by variable. Returns SVG. */
export function plotRankMatching(person: Twin, options: PlotRankMatchingOptions = {}): string {
  const width = contentWidth("plotRankMatching", options, { context: is.object });
  demand(isListOf(person?.variables, "name"), "plotRankMatching", "one person, such as fit.twins({ rows: [0] })[0]");
  const populations = options.context && readPopulations("plotRankMatching", options.context);
  const strength = options.context?.summary.strength ?? 1;
  const move = strength < 1 ? `moves ${formatPercent(strength)} of the way to` : "takes";
  let hasCurves = false;
  const cells = person.variables.flatMap((variable): Cell[] => {
    const { name, rank, observed, twin, outside } = variable;
    if (!isRanked(variable)) return [];
    const samples = populations && groupSamples(populations, person.group, name);
    hasCurves ||= samples !== undefined;
    const notation = populations?.read(name).before.notation;
    const values = [observed, twin].map(quantityReader(notation));
    const draw = (cellWidth: number): Block =>
      stack([
        rulers(rank ?? 0, cellsAsText(variable), strength, cellWidth),
        samples && overGroups(values, samples, cellWidth, notation),
      ]);
    return [{ title: `${name}${outside ? " (extrapolated)" : ""}`, caption: "", draw }];
  });
  const rest = person.variables.filter((variable) => !isRanked(variable));
  const isSame = (variable: TwinVariable): boolean => new Set(cellsAsText(variable)).size === 1;
  const groups = [
    lineEntry(`All of ${groupName(person.group)}`, BEFORE, "5 3"),
    boxEntry(`All of ${groupName(populations?.baseline.label ?? "")}`, GRAY),
  ];
  const heading = {
    title: `Rank matching for ${personLabel(person)} (group: ${person.group})`,
    caption:
      cells.length === 0
        ? "None of these variables moves by rank."
        : `Each ruler lines up the people with the same causes, from lowest to highest. The twin ${move} the value at the person's rank in the target, which is the baseline or the middle of all groups, given the causes as already adapted.`,
    legend:
      cells.length === 0
        ? []
        : [dotEntry("Person", "#fff", BEFORE), dotEntry("Twin", AFTER), ...(hasCurves ? groups : [])],
  };
  const blocks = [
    grid(cells, width),
    describe(
      "Changed without a rank",
      rest.filter((variable) => !isSame(variable)),
      width,
    ),
    describe("The same in the twin", rest.filter(isSame), width),
  ];
  return figure(heading, options, stack(blocks, 12));
}

function isRanked({ rank }: TwinVariable): boolean {
  return typeof rank === "number" && rank >= 0 && rank <= 1;
}
