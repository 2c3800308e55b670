// The rows of a gap's study, read by the reader that every fit uses.
import { type Column, FairError, type Table, type Warning } from "@fair/core";
import { getColumn, isMissing, plural, quote, quoteList, textKey } from "@fair/core/internal";
import { createGraph } from "@fair/graph";
import { idText, type People, prepareWalk, type WalkProblem } from "@fair/transport/internal";
import { DEFAULT_LEVEL } from "../bootstrap/samples.js";
import { shuffledRows } from "../checks/cohort.js";
import { type Measure, measuresOf } from "../gaps.js";
import { chooseControls } from "./controls.js";
import { isCategory } from "./estimator/control.js";
import type { GapOptions } from "./options.js";

/** Time grows with the cube of these. The category with the most levels costs nothing, and is not counted. */
const MOST_FURTHER_LEVELS = 2000;
/** The reader words these for twins. */
const REWORDED: readonly string[] = ["small-group", "repeated-ids"];

export interface Study extends Pick<WalkProblem, "groups" | "seed"> {
  readonly people: People & { readonly clusters: Int32Array };
  readonly baseline: number;
  readonly controls: readonly Column[];
  /** As a number, which for yes and no is 1 and 0. */
  readonly outcome: Float64Array;
  readonly positive?: string;
  /** The rows with an outcome and a weight, in an order that the input's does not change. */
  readonly rows: Int32Array;
  readonly level: number;
  /** The rows of the input that have a blank for which they are left out. */
  readonly leftOut: number;
  readonly warnings: readonly Warning[];
}

function chooseMeasure(problem: WalkProblem, { name, levels = [] }: Column): Measure {
  const measures = measuresOf(problem);
  if (levels.join() === "0,1" && problem.positive === undefined) return { ...measures[0], level: "1" };
  const yes = measures.find(({ level = "" }) => /^y(es)?$/i.test(level));
  const chosen = measures.length === 1 ? measures[0] : measures.length === 2 && yes;
  if (chosen) return chosen;
  const message = `The outcome ${quote(name)} has the levels ${quoteList(levels)}. Name the one whose share is compared, with --positive or "positive".`;
  throw new FairError("missing-option", message, { column: name });
}

/** One number for the rows that share an ID, even across groups. The people of a counted row are still many. */
function clustersOf({ table, clusters, counts, group }: People, id: string | undefined): Int32Array {
  if (id === undefined || counts) return (!counts && clusters) || group.map((_, row) => row);
  const keys = Float64Array.from(getColumn(table, id).cells, (cell, row) =>
    isMissing(cell) ? -1 - row : textKey(idText(cell)),
  );
  const places = new Map(Array.from(keys.toSorted(), (key, place) => [key, place]));
  return Int32Array.from(keys, (key) => places.get(key) as number);
}

/** So that the order in which controls are listed changes nothing. */
export function byName(controls: readonly Column[]): Column[] {
  return controls.toSorted((a, b) => (a.name < b.name ? -1 : 1));
}

function checkLevels(controls: readonly Column[]): void {
  const sizes = controls.filter(isCategory).map(({ name, levels = [] }) => ({ name, size: levels.length }));
  const further = sizes.sort((a, b) => b.size - a.size).slice(1);
  const total = further.reduce((sum, { size }) => sum + size, 0);
  if (total <= MOST_FURTHER_LEVELS) return;
  const message = `Besides ${quote(sizes[0].name)}, the controls have ${total} levels, and may have ${MOST_FURTHER_LEVELS}. Merge levels of ${quote(further[0].name)}, or leave it out.`;
  throw new FairError("too-many-levels", message, { column: further[0].name });
}

export function readStudy(table: Table, options: GapOptions): Study {
  const [names, warnings] = chooseControls(table, options);
  const { protectedAttribute, baseline, outcome: name, id, missing = "keep", level = DEFAULT_LEVEL } = options;
  const graph = createGraph({ nodes: [protectedAttribute, names, name].flat() });
  const problem = prepareWalk(table, { ...options, graph, resolving: [], to: baseline, missing });
  const people = { ...problem.training, clusters: clustersOf(problem.training, id) };
  const controls = names.map(people.column);
  checkLevels(controls);
  const column = people.column(name);
  const measure = chooseMeasure(problem, column);
  const outcome = column.values.map((value) => (Number.isNaN(value) ? value : measure.of(value)));
  const rows = shuffledRows(people, [...byName(controls), column]).filter((row) => !Number.isNaN(outcome[row]));
  const blanks = new Set(people.kept.filter((_, row) => Number.isNaN(outcome[row]))).size;
  if (rows.length === 0) throw new FairError("no-rows", `No row has a value of ${quote(name)}.`, { column: name });
  warnings.push(...problem.warnings.filter(({ code }) => !REWORDED.includes(code)));
  if (blanks > 0) {
    const message = `Left out ${plural(blanks, "row")} without a value of ${quote(name)}.`;
    warnings.push({ code: "incomplete-rows", message, column: name });
  }
  const repeats = people.clusters.length - new Set(people.clusters).size;
  if (id !== undefined && !people.counts && repeats > 0) {
    const message = `The ID ${quote(id)} repeats in ${plural(repeats, "row")}. Intervals allow for that, but each row counts as a person in means, counts and the budget.`;
    warnings.push({ code: "repeated-ids", message, column: id });
  }
  return {
    ...{ people, controls, outcome, rows, level, warnings },
    groups: problem.groups,
    seed: problem.seed,
    baseline: problem.layout.target,
    positive: measure.level,
    leftOut: blanks + people.dropped.length,
  };
}
