export type FileNames = Record<
  "data" | "graph" | "options" | "twins" | "model" | "report" | "people" | "gapReport",
  string
>;

/** No output can have the name of the data, and no name can be taken for a flag. */
export function fileNames(data: string): FileNames {
  const stem = data.replace(/\.[^.]*$/, "").replace(/^[-.]+/, "") || "data";
  return {
    data,
    graph: `${stem}-graph.dag`,
    options: `${stem}-options.json`,
    twins: `${stem}-twins.csv`,
    model: `${stem}-model.fair`,
    report: `${stem}-report.html`,
    people: `${stem}-people.csv`,
    gapReport: `${stem}-gap.html`,
  };
}
