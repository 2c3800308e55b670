import type { Figure, Report } from "../report/figures.js";
import type { Session } from "../running/session.js";

/** Each question's bound, and the recorded means of R's fairadapt and of least squares. */
const QUESTIONS: Record<string, readonly [most: number, r: number | undefined, regression: number]> = {
  placebo: [0.025, 0.17, 0.014],
  confounded: [0.03, 0.222, 0.022],
  planted: [0.072, 0.223, 0.061],
  invented: [0.02, 0.121, 0.047],
  detect: [0.58, 0.686, 0.896],
  wobble: [0.05, undefined, 0.006],
};

export default function breadth(session: Session): Report[] {
  const printed = session.python("breadth/run.py");
  const rows = printed.split("\n").map((line) => line.trim().split(/ +/));
  const questions = rows.find((row) => row.includes("placebo"));
  const means = rows.find(([name]) => name === "mean")?.slice(1);
  if (!questions || means?.length !== questions.length) throw new Error(`breadth/run.py printed:\n${printed}`);
  const figures = questions.map((name, i): Figure => {
    const [most, ...beside] = QUESTIONS[name];
    return { name, value: Number(means[i]), digits: 3, beside, target: { most } };
  });
  const note = "Means over nine tables and two seeds. docs/benchmarks.md explains each question.";
  return [
    {
      title: "Groups that differ in their causes",
      beside: ["R (recorded)", "Least squares (recorded)"],
      figures,
      note,
    },
  ];
}
