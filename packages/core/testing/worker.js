import { threadId } from "node:worker_threads";
import { FairError } from "@fair/core";
import { checkpoint, serveTasks } from "@fair/core/internal";

let shared;

serveTasks({
  double: async (values) => values.map((value) => 2 * value),
  remember(value) {
    shared = value;
  },
  recall: () => ({ shared, threadId }),
  refuse() {
    throw new FairError("bad-cell", "No good.", { column: "age", rows: [3] });
  },
  fail() {
    throw new RangeError("Out of range.");
  },
  uncloneable: () => () => 1,
  linger: () => void setInterval(() => {}, 1000),
  async spin() {
    for (;;) await checkpoint(undefined);
  },
  hang: () => new Promise(() => {}),
  exit: () => process.exit(3),
  crash: () => new Promise(() => setTimeout(() => null.field)),
});
