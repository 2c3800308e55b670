import { readFileSync } from "node:fs";
import type { Figure, Report } from "../report/figures.js";
import type { Session } from "../running/session.js";

type Recorded = Record<string, { R: number; reference: number }>;

const TARGETS: Record<string, number> = {
  "census-placebo": 0.025,
  "compas-placebo": 0.035,
  "law-placebo": 0.045,
  "census-planted": 0.03,
  "compas-planted": 0.042,
  "law-planted": 0.06,
  "census-detect": 0.56,
  "compas-detect": 0.53,
  "law-detect": 0.53,
};

export default function real(session: Session): Report[] {
  const recorded: Recorded = JSON.parse(readFileSync(session.shared("real/peers.json"), "utf8"));
  const stdout = session.python("real/run.py");
  const figures = Array.from(stdout.matchAll(/^(\S+) +(\d\.\d+)/gm), ([, name, value]): Figure => {
    const peer = recorded[name];
    const target = name in TARGETS ? { most: TARGETS[name] } : undefined;
    return { name, value: Number(value), digits: 3, beside: [peer.R, peer.reference], target };
  });
  if (figures.length < Object.keys(recorded).length) throw new Error(`real/run.py printed:\n${stdout}`);
  return [
    {
      title: "Twins of real records",
      beside: ["R (recorded)", "Reference (recorded)"],
      figures,
      note: "Placebo and planted: the mean distance from the true twin in standard deviations, or the share of wrong categories. Detect: the AUC with which LightGBM tells twins from real members of the baseline. Two seeds each.",
    },
  ];
}
