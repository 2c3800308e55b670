import { type Data, FairError, type SameShape, type Table, takeRows, toTable, type Warning } from "@fair/core";
import { checkOptions, inShapeOf, nameRows, plural, quote, readColumn } from "@fair/core/internal";
import type { OutsideRow, RejectedRow, TransportModel } from "@fair/transport";
import { checkLoadOptions, layoutOf } from "@fair/transport/internal";
import type { AdaptModel } from "../model.js";
import { type AnyModel, openModel } from "../stream/any-model.js";
import { applyMap } from "./final-map.js";
import { type LearnedGroup, largeGroups, learnScoring, realControls } from "./learn.js";
import { madeUpRows } from "./made-up.js";
import { type FairScoreOptions, fairScoreRules } from "./options.js";
import { readPeople, referenceGroups, walkedColumns } from "./people.js";
import { findReasons } from "./reasons.js";
import { type Drawing, NO_MAP, type SavedScoring, scoringIn, withScoring } from "./saved.js";
import { areApart, type Controls, ScoreQueue, sizeOf } from "./score-queue.js";
import { findMeans } from "./twin-scores.js";

/** docs/score.md has what doubling it changes. */
const DEFAULT_DRAWS = 128;
const COLUMN = "fair_score";

/** The result of `fairScore`. */
export interface FairScores<Input extends Data = Data> {
  /** The rows as they came in, with the column `fair_score`, and without dropped or rejected ones. */
  readonly data: Input extends readonly (infer Row)[] ? (Row & { fair_score: number })[] : SameShape<Input>;
  /** The fair score of each input row, or NaN for one that was dropped or rejected. */
  readonly scores: Float64Array;
  /** The model with what it has learned. Pass it, or the bytes that it saves, to score other rows by the same function. */
  readonly model: AdaptModel | TransportModel;
  /** Set when this call learned the final map: each group that moves and had enough rows. */
  readonly learned?: readonly LearnedGroup[];
  /** With `reasons`, for each row of `data`: `row`, any `id`, `fair_score`, `base`, and `value_NAME` and `share_NAME`. */
  readonly reasons?: Table;
  /** The rows most of whose twins rest on extrapolation. */
  readonly outside: readonly OutsideRow[];
  /** The indices of the input rows that were dropped for a missing value. */
  readonly dropped: readonly number[];
  /** The input rows that could not be read. */
  readonly rejected: readonly RejectedRow[];
  /** What to know before relying on the scores. */
  readonly warnings: readonly Warning[];
}

function drawingOf({ summary }: AnyModel, saved: SavedScoring | undefined, options: FairScoreOptions): Drawing {
  const defaults = saved ?? { draws: DEFAULT_DRAWS, drawSeed: summary.drawSeed, strength: summary.strength ?? 1 };
  const { draws = defaults.draws, drawSeed = defaults.drawSeed, strength = defaults.strength } = options;
  const drawing = { draws, drawSeed, strength };
  const other = saved && (Object.keys(drawing) as (keyof Drawing)[]).find((key) => drawing[key] !== saved[key]);
  if (!other) return drawing;
  const message = `This fair score was learned with ${quote(other)} at ${saved[other]}, and holds for no other. Leave that option out, or learn again from the model of twins.`;
  throw new FairError("invalid-option", message);
}

function savedControls(saved: SavedScoring, like: Table): Controls {
  return {
    table: saved.signature.length > 0 ? madeUpRows(saved, like) : takeRows(like, []),
    scores: saved.signature,
    error: (changed, of) =>
      new FairError(
        "scorer-failed",
        `This is not the scorer that the fair score was learned with: ${changed} of ${plural(of, "made-up row")} now get another score. Use that one, or learn again from the model of twins.`,
      ),
  };
}

/** Rows that were served may come again, for their reasons. Any other scores in that column would be lost. */
function checkEarlierScores(table: Table, scores: Float64Array): void {
  const { values } = readColumn(table, { name: COLUMN, kind: "continuous" });
  const size = sizeOf(scores.filter(Number.isFinite));
  const row = scores.findIndex((score, row) => Number.isFinite(score) && areApart(score, values[row], size));
  if (row < 0) return;
  const message = `The data already has a column ${quote(COLUMN)}, with another score at ${nameRows(table, [row])}. Rename or remove it.`;
  throw new FairError("duplicate-column", message, { column: COLUMN, rows: [row] });
}

/**
 * A score with no lottery in it: the mean of the scores of a person's possible twins, mapped so that each group passes
 * any threshold as often as its drawn twins would. Equal records get equal scores, in any batch and with no ID.
 * A model of twins learns that map from `data`; the model that comes back keeps it, and serves rows one or many at a time.
 */
export function fairScore<Input extends Data>(
  data: Input,
  options: FairScoreOptions<Input>,
): Promise<FairScores<Input>>;
export async function fairScore(data: Data, options: FairScoreOptions): Promise<FairScores> {
  checkOptions("fairScore", options, fairScoreRules);
  const model = openModel(options.model, checkLoadOptions("fairScore", { learners: options.learners }));
  const saved = scoringIn(model.summary);
  const drawing = drawingOf(model, saved, options);
  const given = toTable(data);
  const earlier = given.columns.find(({ name }) => name === COLUMN);
  // An empty array of rows names no columns.
  const names = [...(saved?.columns ?? walkedColumns(layoutOf(model))), options.id ?? []].flat();
  const columns =
    given.rowCount + given.columns.length === 0 ? names.map((name) => ({ name, cells: [] })) : given.columns;
  const table = { ...given, columns: columns.filter((column) => column !== earlier) };
  const people = readPeople(model, table, options);
  const groups = saved ? [] : largeGroups(people, referenceGroups(model, people));
  const controls = saved ? savedControls(saved, people.table) : realControls(people);
  const queue = new ScoreQueue((batch) => options.scorer(inShapeOf(data, batch)), controls, options);
  const job = { model, people, drawing, queue, options };
  const found = await findMeans(job);
  const { scoring, ...findings } = saved ? { scoring: saved, warnings: [] } : await learnScoring(job, groups, found);
  const mapOf = new Map(scoring.groups.map(({ label, map }) => [label as string | undefined, map]));
  const maps = people.groups.map((label) => mapOf.get(label) ?? NO_MAP);
  const cells = Array.from(found.means, (mean, row) => applyMap(maps[row], mean));
  const { kept, dropped, rejected } = people;
  const scores = new Float64Array(table.rowCount).fill(Number.NaN);
  for (const [place, row] of kept.entries()) scores[row] = cells[place];
  if (earlier) checkEarlierScores(given, scores);
  const rows = kept.length === table.rowCount ? table : takeRows(table, kept);
  return {
    data: inShapeOf(data, { ...rows, columns: [...rows.columns, { name: COLUMN, cells }] }),
    ...{ scores, dropped, rejected, ...findings },
    model: saved ? model : withScoring(model, scoring),
    ...(options.reasons && { reasons: await findReasons(job, scoring, found.means, maps) }),
    outside: found.outside,
  };
}
