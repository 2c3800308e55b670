import { inferSchema, type Table } from "@fair/core";
import { type Features, forest } from "@fair/quantile";
import { cellsOf, type DataSet, load } from "../data/data-sets.js";
import { pinballLoss, predictLevels } from "../data/statistics.js";
import type { Report } from "../report/figures.js";
import { peerJob } from "../running/peers.js";
import { runJob, THREADS } from "../running/processes.js";
import type { Session } from "../running/session.js";
import { alternate, type Timed, timed } from "../running/timing.js";

const TRAINING_ROWS = 30_000;
const LEVELS = [0.25, 0.5, 0.75];

/** Every column but the outcome, for the training rows and for the rest. */
function splitFeatures(table: Table, outcome: string): Features[] {
  const columns = table.columns
    .filter(({ name }) => name !== outcome)
    .map(({ name }) => {
      const schema = inferSchema(table, name);
      const values = Float64Array.from(cellsOf(table, name), (cell) => schema.levels?.indexOf(cell) ?? Number(cell));
      return { ...schema, values };
    });
  const between = (start: number, end: number): Features => ({
    rowCount: end - start,
    columns: columns.map((column) => ({ ...column, values: column.values.slice(start, end) })),
  });
  return [between(0, TRAINING_ROWS), between(TRAINING_ROWS, table.rowCount)];
}

export async function fitForest(census: DataSet): Promise<Timed & { loss: number }> {
  const { table } = await load(census);
  const [x, test] = splitFeatures(table, census.outcome);
  const y = Float64Array.from(cellsOf(table, census.outcome), (cell) => Math.log(Number(cell)));
  const { seconds, result } = await timed(async () => {
    const model = await forest().fit({ x, y: y.slice(0, TRAINING_ROWS) }, { seed: 1, threads: THREADS });
    return predictLevels(model, test, LEVELS);
  });
  return { seconds, loss: pinballLoss(y.slice(TRAINING_ROWS), result, LEVELS) };
}

export default function yardstick(session: Session): Report[] {
  const census = session.data("census", 35_000);
  const [ours, ranger, boosted] = alternate(
    () => runJob(import.meta.url, fitForest, census).result,
    session.yardstick,
    peerJob("LightGBM", census.file),
  );
  const figures = [
    { name: "Fit and predict, seconds", value: ours.seconds, beside: [ranger.seconds, boosted.seconds] },
    { name: "Times as fast as ranger", value: ranger.seconds / ours.seconds, target: { least: 4 } },
    { name: "Times as fast as LightGBM", value: boosted.seconds / ours.seconds, target: { least: 1 } },
    {
      name: "Mean pinball loss",
      value: ours.loss,
      digits: 4,
      beside: [ranger.loss, boosted.loss],
      target: { most: 0.157 },
    },
  ];
  const note = `One yardstick is ranger's time here: a quantile forest of log salary on 30,000 census rows (100 trees, nodes of 20, two threads), and three quantiles of 5,000 more. Fair's forest has its default settings. LightGBM fits one model for each level. Peers: ${ranger.version}; ${boosted.version}.`;
  return [{ title: "The yardstick, and the forest on the same job", beside: ["ranger", "LightGBM"], figures, note }];
}
