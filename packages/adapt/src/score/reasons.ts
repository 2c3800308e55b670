// Shapley shares of the fair score, by sampled paths. Each path turns a person's record into a made-up one of their
// own group, a variable at a time, under one of the score's draws. Only recorded cells change, and the twin follows.
import { type Table, type TableColumn, takeRows } from "@fair/core";
import { findColumn, getColumn, replaceCells } from "@fair/core/internal";
import { followInputs } from "@fair/transport/internal";
import { applyMap } from "./final-map.js";
import { evenShare, pickTypical, storedLike } from "./made-up.js";
import { screen } from "./people.js";
import { type FinalMap, MADE_UP_ROWS, type SavedScoring } from "./saved.js";
import { addTwins, type Copies, copiesOf, type Job, type Piece } from "./twin-scores.js";

interface Variable {
  /** Its place among the saved columns. */
  readonly index: number;
  readonly column: TableColumn;
  readonly store: ReturnType<typeof storedLike>;
  /** Each person's share of their mean score. */
  readonly shares: Float64Array;
}

/** The group is no reason, and a derived column's share goes to what it is made of. */
function variablesOf({ model: { summary }, people: { table } }: Job, { columns, groups }: SavedScoring): Variable[] {
  const held = [...summary.protectedAttribute, ...(summary.derived ?? []).map(({ columns }) => columns[0])];
  const heldColumns = held.map((name) => findColumn(table, name));
  return columns.flatMap((name, index) => {
    const column = findColumn(table, name);
    if (!column || heldColumns.includes(column) || groups.every(({ typical }) => typical[index].length === 0))
      return [];
    return { index, column, store: storedLike(column.cells), shares: new Float64Array(table.rowCount) };
  });
}

/** The cell that each copy ends with, for each variable, and the order in which each copy takes the variables. */
function planPaths(job: Job, scoring: SavedScoring, variables: readonly Variable[], { rows, draws }: Copies) {
  const { columns, groups } = scoring;
  const byLabel = new Map(groups.map((group) => [group.label as string | undefined, group]));
  const plans = new Map<string, { ends: unknown[]; order: number[] }>();
  return rows.map((row, copy) => {
    const [draw, label] = [draws[copy], job.people.groups[row]];
    const key = `${draw.evenDraw} ${draw.count} ${label}`;
    const known = plans.get(key);
    if (known) return known;
    const { typical } = byLabel.get(label) ?? groups[0];
    const turns = variables.map(({ index }) => evenShare("order", columns[index], draw));
    const plan = {
      ends: variables.map(({ index, store }) => {
        const end = pickTypical(typical[index], columns[index], draw);
        return end === undefined ? undefined : store(end);
      }),
      order: [...turns.keys()].sort((a, b) => turns[a] - turns[b]),
    };
    plans.set(key, plan);
    return plan;
  });
}

function* stepsOf(job: Job, scoring: SavedScoring, variables: readonly Variable[], copies: Copies): Generator<Piece> {
  const { layout, table } = job.people;
  const { rows, draws } = copies;
  const paths = planPaths(job, scoring, variables, copies);
  const recorded = takeRows(table, rows);
  let latest: Float64Array;
  const onStart = (scores: Float64Array): void => {
    latest = scores;
  };
  yield { table: recorded, draws, onScored: onStart };
  const cells = variables.map(({ column }) => Array.from(getColumn(recorded, column.name).cells));
  const current = replaceCells(recorded, new Map(variables.map(({ column }, k) => [column.name, cells[k]])));
  // A step that would break a rule is not taken, and is tried again once the other variables have had their turn.
  for (let step = 0; step < (layout.constraints ? 2 : 1) * variables.length; step++) {
    const turns = paths.map(({ order }) => order[step % order.length]);
    const endOf = (copy: number): unknown => paths[copy].ends[turns[copy]];
    const due = [...rows.keys()].filter(
      (copy) => endOf(copy) !== undefined && !Object.is(endOf(copy), cells[turns[copy]][copy]),
    );
    for (const copy of due) cells[turns[copy]][copy] = endOf(copy);
    const edited = followInputs(layout, takeRows(recorded, due), takeRows(current, due));
    const { kept, dropped, rejected } = screen(layout, edited, { unseen: job.options.unseen, badRows: "reject" });
    for (const copy of [...dropped, ...rejected.map(({ row }) => row)].map((i) => due[i])) {
      cells[turns[copy]][copy] = variables[turns[copy]].column.cells[rows[copy]];
    }
    const taken = Array.from(kept, (i) => due[i]);
    const onScored = (scores: Float64Array): void => {
      for (const [i, copy] of taken.entries()) {
        variables[turns[copy]].shares[rows[copy]] += (latest[copy] - scores[i]) / draws[copy].count;
        latest[copy] = scores[i];
      }
    };
    if (taken.length > 0) yield { table: takeRows(edited, kept), draws: taken.map((copy) => draws[copy]), onScored };
  }
}

/**
 * Brings a person's shares from their mean to their fair score, and gives the base. The map stretches the shares on the
 * side that prevails, so none changes its sign.
 */
function mapShares(variables: readonly Variable[], row: number, map: FinalMap, mean: number): number {
  const net = variables.reduce((sum, { shares }) => sum + shares[row], 0);
  const base = applyMap(map, mean - net);
  const prevailing = variables.filter(({ shares }) => shares[row] * net > 0);
  const size = prevailing.reduce((sum, { shares }) => sum + shares[row], 0);
  const stretch = Math.max(0, 1 + (applyMap(map, mean) - base - net) / size);
  for (const { shares } of prevailing) shares[row] *= stretch;
  return base;
}

/** A row for each person. Only values and shares carry a name from the data, behind a prefix, so no two names clash. */
export async function findReasons(
  job: Job,
  scoring: SavedScoring,
  means: Float64Array,
  maps: readonly FinalMap[],
): Promise<Table> {
  const { table, moves, kept, id } = job.people;
  const variables = variablesOf(job, scoring);
  function* pieces(): Generator<Piece> {
    for (const copies of copiesOf(moves.keys(), (row) => (moves[row] ? scoring.draws : MADE_UP_ROWS))) {
      yield* stepsOf(job, scoring, variables, copies);
    }
  }
  await addTwins(job, pieces());
  await job.queue.flush();
  const bases = means.map((mean, row) => mapShares(variables, row, maps[row], mean));
  const columns: TableColumn[] = [
    { name: "row", cells: kept },
    ...(id === undefined ? [] : [{ ...getColumn(table, id), name: "id" }]),
    { name: "fair_score", cells: means.map((mean, row) => applyMap(maps[row], mean)) },
    { name: "base", cells: bases },
    ...variables.flatMap(({ column, shares }) => [
      { ...column, name: `value_${column.name}` },
      { name: `share_${column.name}`, cells: shares },
    ]),
  ];
  return { columns, rowCount: table.rowCount };
}
