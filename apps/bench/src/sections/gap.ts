import { type Report, timeFigures } from "../report/figures.js";
import { runFair } from "../running/processes.js";
import type { Session } from "../running/session.js";
import { alternate } from "../running/timing.js";

export default function gap(session: Session): Report[] {
  const roles = ["--protected", "sex", "--baseline", "M", "--outcome", "pay", "--controls", "department,grade"];
  const command = ["gap", session.shared("data/payroll.csv"), ...roles, "--id", "id"];
  const [yardstick, alone, review] = alternate(
    session.yardstick,
    () => runFair(...command),
    () => runFair(...command, "--people", session.scratch("people.csv")),
  );
  const figures = [
    ...timeFigures("The gap", alone.seconds, yardstick, 0.5),
    ...timeFigures("With --people", review.seconds, yardstick, 0.5),
  ];
  return [{ title: "`fair gap` on a payroll of 10,258 people", figures, note: "The whole command, from CSV." }];
}
