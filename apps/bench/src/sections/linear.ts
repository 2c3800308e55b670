import { writeFileSync } from "node:fs";
import { type Column, createRandom } from "@fair/core";
import { linear as linearLearner } from "@fair/quantile";
import { pinballLoss, predictLevels } from "../data/statistics.js";
import type { Figure, Report } from "../report/figures.js";
import { peerJob } from "../running/peers.js";
import { runJob } from "../running/processes.js";
import type { Session } from "../running/session.js";
import { alternate, type Timed, timed } from "../running/timing.js";

const ROWS = 100_000;
const COLUMNS = 10;
const CASES = { "The median alone": [0.5], "Five levels": [0.1, 0.25, 0.5, 0.75, 0.9] };

/** Also leaves the data in `file`, for the peer. */
export async function fitLines(levels: number[], file: string): Promise<Timed & { loss: number }> {
  const random = createRandom(1);
  const draw = (): Float64Array => Float64Array.from({ length: ROWS }, () => random.normal());
  const columns = Array.from(
    { length: COLUMNS },
    (_, k): Column => ({ name: `x${k}`, kind: "continuous", values: draw() }),
  );
  const y = draw().map((noise, i) => columns.reduce((sum, { values }, k) => sum + values[i] / (k + 1), noise));
  writeFileSync(
    file,
    Buffer.concat([y, ...columns.map(({ values }) => values)].map(({ buffer }) => Buffer.from(buffer))),
  );
  const x = { rowCount: ROWS, columns };
  const { seconds, result } = await timed(() => linearLearner({ levels }).fit({ x, y }, { seed: 1, threads: 1 }));
  return { seconds, loss: pinballLoss(y, predictLevels(result, x, levels), levels) };
}

export default function linear(session: Session): Report[] {
  const file = session.scratch("regression.bin");
  const runs = Object.entries(CASES).map(([name, levels]) => {
    const [ours, peer] = alternate(
      () => runJob(import.meta.url, fitLines, levels, file).result,
      peerJob("quantreg", file, ROWS, ...levels),
    );
    return { name, count: levels.length, ours, peer };
  });
  const figures = runs.flatMap(({ name, count, ours, peer }): Figure[] => [
    { name: `${name}, seconds a level`, value: ours.seconds / count, beside: [peer.seconds / count] },
    { name: `${name}, times quantreg's time`, value: ours.seconds / peer.seconds, target: { most: 1 } },
    {
      name: `${name}, relative difference in loss`,
      value: Math.abs(ours.loss / peer.loss - 1),
      target: { most: 1e-6 },
    },
  ]);
  const note = `One thread. Peer: ${runs[0].peer.version}.`;
  return [{ title: "Linear quantile regression, 100,000 rows by 10", beside: ['`rq(method = "fn")`'], figures, note }];
}
