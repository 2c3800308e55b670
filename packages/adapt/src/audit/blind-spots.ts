// Twins test a scorer only through the columns in which they differ. This finds out whether it reads the group from
// others, by handing each person someone else's cells in those.
import { deriveSeed, keyedUniform, type Table, type TableColumn, type Warning } from "@fair/core";
import { DEFAULT_SEED, findColumn, quote, quoteList } from "@fair/core/internal";
import { type Outputs, readOutputs, type Study, standardDeviation } from "@fair/metrics/internal";
import { clearLead } from "./group-lead.js";
import type { Scoring, World } from "./scoring.js";
import type { Served } from "./served.js";

/** Of each group. They measure a share of decisions to within 0.01. */
const MOST_PEOPLE = 2500;
/** Enough to see which columns matter, among rows whose score is known to change. */
const ROWS_TO_NAME_COLUMNS = 100;
/** In standard deviations, which for decisions is one in a hundred. Many rows make any difference significant. */
const TOLERANCE = 0.02;

/** The columns in which the model knows that its twins still tell the group, each with what it knows. */
function knownFlaws({ model: { summary }, moved }: Served): Map<string, string> {
  const warned = (wanted: string): string[] =>
    summary.warnings.flatMap(({ code, column }) => (code === wanted && column) || []);
  const unbalanced = ("balance" in summary ? (summary.balance ?? []) : []).filter(({ balanced }) => !balanced);
  const outcome = summary.variables.find(({ name }) => name === summary.outcome);
  const shouldMove = "method" in summary || (outcome && "role" in outcome && outcome.role === "adapted");
  const flaws: [readonly string[], string][] = [
    [
      warned("column-reveals-group"),
      "which is outside the graph and gives the group away. Add it to the graph, or keep it from the scorer.",
    ],
    [
      [...unbalanced.map(({ variable }) => variable), ...warned("gap-remains")],
      "in which the fit found that twins still differ from the baseline. Follow its warning, and fit again.",
    ],
    [
      summary.outcome !== undefined && shouldMove && !moved.includes(summary.outcome) ? [summary.outcome] : [],
      "the outcome, which this model cannot move in these rows. Fit with it as an ordinary variable.",
    ],
  ];
  return new Map(flaws.flatMap(([names, flaw]) => names.map((name) => [name, flaw])));
}

/** The columns of which the model says nothing. The ID is one, since a scorer may look its answers up. */
function outsideColumns({ model: { summary }, moved, people }: Served): TableColumn[] {
  const modelled = new Set([...moved, ...(summary.graph?.nodes ?? [])].map((name) => findColumn(people, name)));
  return people.columns.filter((column) => !modelled.has(column));
}

/** Each number that a metric may rest on. */
function measuresOf({ decide, settings }: Study, { scores, classes }: Outputs): Float64Array[] {
  const inClass = (settings.classes ?? []).map((_, code) => classes?.map((own) => Number(own === code)) ?? scores);
  return [scores, scores.map(decide), ...inClass];
}

export class BlindSpots {
  private readonly outside: readonly TableColumn[];
  /** One row of each of some people, in random order. Each borrows from the next. */
  private readonly rows: readonly number[];
  private readonly flaws: { readonly column: TableColumn; readonly flaw: string; readonly world: World }[] = [];
  private mixed?: World;

  constructor(
    private readonly served: Served,
    private readonly scoring: Scoring,
    seed: number = DEFAULT_SEED,
  ) {
    const { groups, persons } = served;
    const [stream, room] = [deriveSeed(seed, "blind spots"), new Map<string, number>()];
    const draws = persons.map(({ key }) => keyedUniform(stream, key));
    const taken = [...persons.keys()]
      .sort((a, b) => draws[a] - draws[b])
      .map((person) => persons[person].rows[0])
      .filter((row) => (room.set(groups[row], (room.get(groups[row]) ?? 0) + 1).get(groups[row]) ?? 0) <= MOST_PEOPLE);
    // A small group's people would otherwise crowd at the end, and borrow from each other.
    const again = deriveSeed(stream, "lenders");
    this.rows = taken
      .map((row, place) => ({ row, draw: keyedUniform(again, place) }))
      .sort((a, b) => a.draw - b.draw)
      .map(({ row }) => row);
    this.outside = outsideColumns(served);
  }

  private borrow(
    columns: readonly TableColumn[],
    among?: ReadonlySet<number>,
    onScored?: (world: World) => void,
  ): Promise<World> {
    const { rows, scoring } = this;
    const lend = (column: TableColumn): TableColumn => {
      const cells = Array.from(column.cells);
      for (const [i, row] of rows.entries()) {
        if (among?.has(row) ?? true) cells[row] = column.cells[rows[(i + 1) % rows.length]];
      }
      return { ...column, cells };
    };
    const { table } = scoring.people;
    const mixed: Table = { ...table, columns: table.columns.map((one) => (columns.includes(one) ? lend(one) : one)) };
    return scoring.add(mixed, scoring.people, onScored);
  }

  /** Sends the rows to be scored. `find` can be called once `scoring` has been flushed. */
  async send(): Promise<void> {
    for (const [name, flaw] of knownFlaws(this.served)) {
      const column = findColumn(this.served.people, name);
      if (column) this.flaws.push({ column, flaw, world: await this.borrow([column]) });
    }
    if (this.outside.length > 0) this.mixed = await this.borrow(this.outside);
  }

  /** Whether the columns outside the model, all together, do more for one group than for another. */
  private favorsGroup(study: Study, mixed: World): boolean {
    const isTaken = new Set(this.rows);
    const groups = study.groups.map(({ rows }) => ({ rows: rows.filter((row) => isTaken.has(row)) }));
    const after = measuresOf(study, readOutputs(study.scale, "scores", mixed.outputs));
    return measuresOf(study, study).some((before, k) => {
      const gains = before.map((value, row) => value - after[k][row]);
      const spread = standardDeviation(this.rows.map((row) => before[row]));
      return (
        clearLead(
          groups.filter(({ rows }) => rows.length > 0),
          gains,
          study.weights,
        ) >
        TOLERANCE * spread
      );
    });
  }

  private async columnsRead(mixed: World): Promise<string[]> {
    const changed = new Set(this.scoring.changed(mixed, this.rows).slice(0, ROWS_TO_NAME_COLUMNS));
    const read: string[] = [];
    for (const column of this.outside) {
      await this.borrow([column], changed, (world) => {
        if (this.scoring.changed(world, this.rows).length > 0) read.push(column.name);
      });
    }
    await this.scoring.flush();
    return read.length > 0 ? read : this.outside.map(({ name }) => name);
  }

  async find(study: Study): Promise<Warning[]> {
    const { mixed } = this;
    const read = this.flaws.filter(({ world }) => this.scoring.changed(world, this.rows).length > 0);
    const warnings: Warning[] = read.map(({ column: { name }, flaw }) => ({
      code: "blind-spot",
      message: `The twins cannot test this scorer, since it reads ${quote(name)}, ${flaw}`,
      column: name,
    }));
    const isExplained = read.some(({ column }) => this.outside.includes(column));
    if (!mixed || isExplained || !this.favorsGroup(study, mixed)) return warnings;
    const message = `The twins cannot test this scorer, since it treats the groups differently through what they keep: ${quoteList(await this.columnsRead(mixed))}. Add that to the graph, or keep it from the scorer.`;
    return [...warnings, { code: "blind-spot", message }];
  }
}
