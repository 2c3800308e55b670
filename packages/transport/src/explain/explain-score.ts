import { type Data, FairError, type Table, toRows, toTable } from "@fair/core";
import { cellText, checkpoint, getColumn, plural, quote, readWeights, replaceCells } from "@fair/core/internal";
import { checkExplainOptions, type ExplainOptions } from "./options.js";
import { type PairedRows, pairRows } from "./paired-rows.js";

/** One step from a score to the twin's score. */
export interface ScoreStep {
  /** The column that changes. Several protected columns are joined by " & ". */
  readonly variable: string;
  /** The score once this column, and all before it, are the twin's. */
  readonly score: number;
  /** That score minus the one before. */
  readonly change: number;
}

/** The way from a score to the twin's score. */
export interface ScorePath<Step extends ScoreStep = ScoreStep> {
  /** The label of the group as observed. */
  readonly group: string;
  /** The score as observed. */
  readonly before: number;
  /** The twin's score. */
  readonly after: number;
  /** `after` minus `before`, and the sum of the steps' changes. */
  readonly total: number;
  /** The protected attribute alone, and then each variable in order. */
  readonly steps: readonly Step[];
}

/** One person's path. Each step also has the cell as `observed` and the `twin`'s. */
export interface PersonPath extends ScorePath<ScoreStep & { readonly observed: unknown; readonly twin: unknown }> {
  /** The person's index among the original rows. */
  readonly row: number;
  /** The person's weight in the mean of their group. */
  readonly weight: number;
}

/** The weighted mean of a group's paths. Its total is the group's counterfactual parity. */
export interface GroupPath extends ScorePath {
  /** The number of people. */
  readonly rows: number;
}

/** Why twins score differently, as plain data. */
export interface Explanation {
  /** One path for each row that differs from its twin. */
  readonly people: readonly PersonPath[];
  /** The mean path of each group that has such rows, with some weight. */
  readonly groups: readonly GroupPath[];
}

type Row<Input> = Input extends readonly (infer Item)[] ? Item : Record<string, unknown>;

async function scoreAll(
  table: Table,
  rows: readonly number[],
  options: ExplainOptions,
  when: string,
): Promise<number[]> {
  const { score, scoreRows } = options;
  const scores: unknown[] = [];
  if (score) for (const row of toRows(table)) scores.push(await score(row));
  const answers = Array.from(score ? scores : ((await scoreRows?.(toRows(table))) ?? []));
  if (answers.length !== rows.length) {
    const message = `"scoreRows" must give one score per row, but gave ${answers.length} for ${plural(rows.length, "row")}.`;
    throw new FairError("invalid-score", message);
  }
  const bad = answers.findIndex((answer) => !Number.isFinite(answer));
  if (bad < 0) return answers as number[];
  const message = `The score of row index ${rows[bad]}, ${when}, is ${quote(answers[bad])} and not a finite number. Cells reach the scoring function as the data holds them, so numbers read from a file may be text.`;
  throw new FairError("invalid-score", message, { rows: [rows[bad]] });
}

/** Everyone's score as observed, and then after each step. */
async function scoreSteps({ own, twins, rows, steps }: PairedRows, options: ExplainOptions): Promise<number[][]> {
  const scores: number[][] = [];
  let table = own;
  for (const names of [[], ...steps]) {
    await checkpoint(options.signal);
    table = replaceCells(table, new Map(names.map((name) => [name, getColumn(twins, name).cells])));
    const when = names.length > 0 ? `once ${quote(names.join(" & "))} has changed` : "as observed";
    scores.push(await scoreAll(table, rows, options, when));
    options.onProgress?.({ stage: "Scoring", done: scores.length, total: steps.length + 1 });
  }
  return scores;
}

function pathOf(variables: readonly string[], scores: readonly number[]): Omit<ScorePath, "group"> {
  const [before, after] = [scores[0], scores[variables.length]];
  const steps = variables.map((variable, k) => ({ variable, score: scores[k + 1], change: scores[k + 1] - scores[k] }));
  return { before, after, total: after - before, steps };
}

/** The weighted mean of a number over some people. */
export function meanOfPeople(people: readonly PersonPath[], of: (person: PersonPath) => number): number {
  const total = people.reduce((sum, { weight }) => sum + weight, 0);
  return people.reduce((sum, person) => sum + person.weight * of(person), 0) / total;
}

function meanPaths(people: readonly PersonPath[], variables: readonly string[]): GroupPath[] {
  const labels = new Set(people.filter(({ weight }) => weight > 0).map(({ group }) => group));
  return [...labels].sort().map((group) => {
    const members = people.filter((person) => person.group === group);
    const scores = variables.map((_, k) => meanOfPeople(members, ({ steps }) => steps[k].score));
    return {
      group,
      rows: members.length,
      ...pathOf(variables, [meanOfPeople(members, ({ before }) => before), ...scores]),
    };
  });
}

/** The cells of a step's columns. Those of several columns are joined into one label. */
function stepCells(table: Table, names: readonly string[]): ArrayLike<unknown> {
  const columns = names.map((name) => getColumn(table, name).cells);
  if (columns.length === 1) return columns[0];
  return Array.from(columns[0], (_, row) => columns.map((cells) => cellText(cells[row])).join(" & "));
}

/**
 * Splits the change from each person's score to their twin's into steps: the protected attribute alone, and then each
 * variable in order. `twins` may come from any transport or adaptation, and holds one twin per row of `data`.
 */
export function explainScore<Input extends Data>(
  data: Input,
  twins: Data,
  options: ExplainOptions<Row<Input>>,
): Promise<Explanation>;
export async function explainScore(data: Data, twins: Data, options: ExplainOptions): Promise<Explanation> {
  checkExplainOptions(options);
  const pairs = pairRows(toTable(data), toTable(twins), options);
  if (pairs.rows.length === 0) return { people: [], groups: [] };
  const weights = options.weights === undefined ? undefined : readWeights(pairs.own, options.weights);
  const scores = await scoreSteps(pairs, options);
  const variables = pairs.steps.map((names) => names.join(" & "));
  const [observed, moved] = [pairs.own, pairs.twins].map((table) =>
    pairs.steps.map((names) => stepCells(table, names)),
  );
  const people = pairs.rows.map((row, i): PersonPath => {
    const path = pathOf(
      variables,
      scores.map((column) => column[i]),
    );
    const steps = path.steps.map((step, k) => ({ ...step, observed: observed[k][i], twin: moved[k][i] }));
    return { row, group: cellText(observed[0][i]), weight: weights?.[i] ?? 1, ...path, steps };
  });
  return { people, groups: meanPaths(people, variables) };
}
