// Learns, from reference rows, each group's final map and how to tell the scorer from another.
import { FairError, takeRows, type Warning } from "@fair/core";
import { FEWEST_PEOPLE, findColumn, plural, quote, quoteList, replaceCells } from "@fair/core/internal";
import { groupLabels } from "@fair/transport/internal";
import { controlRows } from "../audit/ask-scorer.js";
import { applyMap, learnMap } from "./final-map.js";
import { madeUpRows, rankCells, typicalValues } from "./made-up.js";
import { type People, type Reference, walkedColumns } from "./people.js";
import { largestDifference, sampleOf } from "./sample.js";
import { NO_MAP, type SavedScoring } from "./saved.js";
import { areApart, type Controls, sizeOf } from "./score-queue.js";
import { addTwins, copiesOf, type Job, type Means, type Piece } from "./twin-scores.js";

/** A map needs two points. */
const FEWEST_IN_GROUP = 2 * FEWEST_PEOPLE;
/** A share of this many independent draws is right to a third of a point, one standard error. */
const DRAWN_TWINS = 20_000;
/** With more for each person, it is the people who are too few. */
const MOST_DRAWN_EACH = 32;
/** One drawn twin for each of 600 people misses parity by this much, one standard error. */
const TOLERATED_DIFFERENCE = 0.02;

/** How near one group's fair scores come to the scores of its drawn twins, among the reference rows. */
export interface LearnedGroup {
  /** The group. */
  readonly label: string;
  /** Its reference rows. */
  readonly rows: number;
  /** The most by which the share that passes a threshold differs between the two, at any threshold. */
  readonly largestDifference: number;
}

const movesIn = ({ moves }: People, { rows }: Reference): boolean => moves[rows[0]] === 1;

/** The groups to learn from. With too few people to learn anything, these are no reference rows. */
export function largeGroups(people: People, groups: readonly Reference[]): Reference[] {
  const large = groups.filter((group) => group.hasPeople(group.rows, 0, group.rows.length, FEWEST_IN_GROUP));
  if (large.some((group) => movesIn(people, group))) return large;
  const message = `A model of twins learns its fair score from the rows that it is given, and no group that moves has ${FEWEST_IN_GROUP} people among these ${plural(people.table.rowCount, "row")}. Learn from many, such as the training rows, and save the model that this gives. That one scores any rows, even one.`;
  throw new FairError("group-too-small", message);
}

/** A scorer that makes dummies of what it is sent needs every group in each batch. */
export function realControls({ table, groups }: People): Controls {
  const oneOfEach = new Map(groups.map((label, row) => [label, row])).values();
  return {
    table: takeRows(table, controlRows(table.rowCount, oneOfEach)),
    error: (changed, of) =>
      new FairError(
        "invalid-scores",
        `${changed} of ${plural(of, "row")} got another score when scored again. The scorer is random, reorders its rows, or depends on the rest of the batch, so equal records would not get equal scores. Have it give chances in place of draws, in the order of the rows.`,
      ),
  };
}

/** The other columns that change a score when a few people are handed cells from all over them. Whole after a flush. */
async function addColumnTrials({ people: { table, layout }, queue }: Job): Promise<string[]> {
  const walked = walkedColumns(layout).map((name) => findColumn(table, name));
  const few = takeRows(table, controlRows(table.rowCount));
  const read: string[] = [];
  let own: Float64Array;
  await queue.add(few, (scores) => {
    own = scores;
  });
  for (const { name, cells } of table.columns.filter((column) => !walked.includes(column) && !column.repeats)) {
    const distinct: unknown[] = [];
    for (const [row, rank] of rankCells(cells).entries()) distinct[rank] = cells[row];
    const handed = Array.from({ length: few.rowCount }, (_, i) =>
      distinct.length < few.rowCount
        ? distinct[i % distinct.length]
        : distinct[Math.round((i * (distinct.length - 1)) / (few.rowCount - 1))],
    );
    await queue.add(replaceCells(few, new Map([[name, handed]])), (scores) => {
      const size = sizeOf(own);
      if (scores.some((score, row) => areApart(score, own[row], size))) read.push(name);
    });
  }
  return read;
}

interface Drawn {
  readonly scores: number[];
  readonly rows: number[];
}

/** Each twin has a draw of its own. They go by the order of the means, so that the order of the rows has no effect. */
function* drawnPieces({ table }: People, { means }: Means, drawn: ReadonlyMap<Reference, Drawn>): Generator<Piece> {
  for (const [group, found] of drawn) {
    const each = Math.min(MOST_DRAWN_EACH, Math.ceil(DRAWN_TWINS / group.rows.length));
    const inOrder = group.rows.toSorted((a, b) => means[a] - means[b] || group.weights[a] - group.weights[b]);
    let next = 0;
    for (const { rows } of copiesOf(inOrder, () => each)) {
      const onScored = (scores: Float64Array): void => {
        found.scores.push(...scores);
        found.rows.push(...rows);
      };
      yield { table: takeRows(table, rows), draws: rows.map(() => next++), onScored };
    }
  }
}

/** A scorer that looks people up, or checks that rows are possible, may refuse made-up ones and still be sound. */
async function findSignature(job: Job, saved: Pick<SavedScoring, "columns" | "groups">): Promise<(number | null)[]> {
  const scores = await job.queue.tryRows(madeUpRows(saved, job.people.table)).catch(() => []);
  job.options.signal?.throwIfAborted();
  return scores.some((score) => score !== null) ? scores : [];
}

function learningWarnings({ people }: Job, scoring: SavedScoring, learned: readonly LearnedGroup[]): Warning[] {
  const { layout } = people;
  const kept = scoring.columns.slice(walkedColumns(layout).length);
  const unknown = kept.filter(
    (name) =>
      !layout.variables.some((one) => findColumn(people.table, one.name)?.name === name && one.name !== layout.outcome),
  );
  const small = groupLabels(layout).filter(
    (label, group) => (layout.shares || group !== layout.target) && !scoring.groups.some((one) => one.label === label),
  );
  const coarse = learned.filter(
    ({ rows, largestDifference }) => largestDifference > TOLERATED_DIFFERENCE + Math.min(FEWEST_PEOPLE / rows, 0.1),
  );
  const warnings: (Warning | false)[] = [
    small.length > 0 && {
      code: "small-group",
      message: `Fewer than ${FEWEST_IN_GROUP} of the reference rows' people are in ${quoteList(small)}. They get the plain mean of their twins' scores, which can miss parity at a threshold.`,
    },
    ...coarse.map(
      ({ label, largestDifference }): Warning => ({
        code: "gap-remains",
        message: `Many people in ${quote(label)} have one mean score, and only a draw could part them. At some threshold, the share that passes is ${(100 * largestDifference).toFixed(1)} points from that of drawn twins. Audit the fair score at your threshold.`,
      }),
    ),
    unknown.length > 0 && {
      code: "blind-spot",
      message: `The scorer reads ${quoteList(unknown)}, which twins keep as recorded, so any effect of the group there stays in the fair score. Make each a cause in the graph, or take it from the scorer.`,
    },
    scoring.signature.length === 0 && {
      code: "limit-unchecked",
      message:
        "The scorer gives no score for made-up rows, so the saved model cannot tell it from another. Learn the fair score again whenever the scorer changes.",
    },
  ];
  return warnings.filter((warning) => warning !== false);
}

export async function learnScoring(
  job: Job,
  groups: readonly Reference[],
  found: Means,
): Promise<{ scoring: SavedScoring; learned: LearnedGroup[]; warnings: Warning[] }> {
  const { people, queue, drawing } = job;
  const varying = groups.filter(({ rows }) => rows.some((row) => found.lows[row] < found.highs[row]));
  const drawn = new Map(varying.map((group): [Reference, Drawn] => [group, { scores: [], rows: [] }]));
  await addTwins(job, drawnPieces(people, found, drawn));
  const read = await addColumnTrials(job);
  await queue.flush();
  const columns = [...walkedColumns(people.layout), ...read];
  const typical = columns.map((name) => typicalValues(people, name, groups));
  const learned: LearnedGroup[] = [];
  const saved = groups.map((group, k) => {
    const { label, rows, weights } = group;
    const twins = drawn.get(group);
    const target = twins && sampleOf(twins.scores, twins.rows, weights);
    const map = target ? learnMap(group, found, target) : NO_MAP;
    const fair = rows.map((row) => applyMap(map, found.means[row]));
    const difference = target ? largestDifference(sampleOf(fair, rows, weights), target) : 0;
    if (movesIn(people, group)) learned.push({ label, rows: rows.length, largestDifference: difference });
    return { label, map, typical: typical.map((values) => values[k]) };
  });
  const signature = await findSignature(job, { columns, groups: saved });
  const scoring = { ...drawing, columns, groups: saved, signature };
  return { scoring, learned, warnings: learningWarnings(job, scoring, learned) };
}
