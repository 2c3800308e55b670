import { writeFileSync } from "node:fs";
import { createRandom } from "@fair/core";
import { exactTransport } from "@fair/transport";
import type { Report } from "../report/figures.js";
import { peerJob } from "../running/peers.js";
import { runJob } from "../running/processes.js";
import type { Session } from "../running/session.js";
import { alternate, type Timed, timed } from "../running/timing.js";

const POINTS = 2000;
const DIMENSION = 5;

/** Also leaves the points in `file`, for the peer. */
export async function pairPoints(file: string): Promise<Timed & { cost: number }> {
  const random = createRandom(1);
  const [source, target] = [0, 1].map((shift) =>
    Array.from({ length: POINTS }, () => Array.from({ length: DIMENSION }, () => shift + random.normal())),
  );
  writeFileSync(file, Float64Array.from([source, target].flat(2)));
  const { seconds, result } = await timed(() => exactTransport(source, target));
  return { seconds, cost: result.cost };
}

export default function exact(session: Session): Report[] {
  const file = session.scratch("points.bin");
  const [ours, peer] = alternate(
    () => runJob(import.meta.url, pairPoints, file).result,
    peerJob("POT", file, DIMENSION),
  );
  const figures = [
    { name: "Seconds", value: ours.seconds, beside: [peer.seconds] },
    { name: "Times POT's time", value: ours.seconds / peer.seconds, target: { most: 1.5 } },
    { name: "Relative difference in cost", value: Math.abs(ours.cost / peer.loss - 1), target: { most: 1e-9 } },
  ];
  const note = `Two normal samples, one apart in each coordinate. Fair's time includes computing the costs, and POT's does not. Peer: ${peer.version}.`;
  return [{ title: "Exact transport, 2,000 by 2,000 points in 5 dimensions", beside: ["`ot.emd`"], figures, note }];
}
