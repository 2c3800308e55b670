// A plug-in that a function makes, in JavaScript so that a worker can import it. Its quantiles are the target's, shifted.
import { threadId } from "node:worker_threads";

function modelOf(state) {
  return { state, quantile: (_, u) => u.map((level) => state.values[Math.floor(level * state.values.length)]) };
}

export function shifted(options = {}) {
  return {
    name: "shifted",
    module: { url: import.meta.url, export: "shifted", options },
    fit: ({ y }) => ({
      ...modelOf({ values: y.map((value) => value + (options.by ?? 0)).sort() }),
      warnings:
        threadId === options.mainThread || !("mainThread" in options) ? [] : [{ code: "on-worker", message: "" }],
    }),
    save: (model) => model.state,
    load: modelOf,
  };
}

export default { ...shifted(), module: { url: import.meta.url } };
