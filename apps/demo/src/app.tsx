import { lazy, type ReactElement, useEffect } from "react";
import { JobStatus } from "./parts/job-status.tsx";
import { useFileDrop } from "./parts/use-file-drop.ts";
import { useAdaptation } from "./setup/use-adaptation.ts";
import { useWorkspace } from "./setup/use-workspace.ts";
import { AdaptBar } from "./views/adapt-bar.tsx";
import { DatasetView } from "./views/data/dataset-view.tsx";
import { GraphView } from "./views/graph/graph-view.tsx";
import { Header } from "./views/header.tsx";
import { goTo, useView, View } from "./views/navigation.tsx";
import { NeedsResult } from "./views/needs-result.tsx";
import { ResultView } from "./views/result/result-view.tsx";
import { TakeAwayView } from "./views/take-away/take-away-view.tsx";

const JudgeView = lazy(() => import("./views/judge/judge-view.tsx"));
const TransportsView = lazy(() => import("./views/transports/transports-view.tsx"));

export function App(): ReactElement {
  const view = useView();
  const { workspace, opener } = useWorkspace();
  const adaptation = useAdaptation(workspace);
  const { openExample } = opener;
  useEffect(() => openExample("wages"), [openExample]);
  const dropHint = useFileDrop("Drop the file to open it.", (file) => {
    goTo("data");
    opener.openFile({ file, reading: {} });
  });

  return (
    <>
      <Header view={view} />
      <main>
        {!workspace && <JobStatus job={opener.job} doing="Opening the example" />}
        <View name="data" current={view}>
          <DatasetView workspace={workspace} opener={opener} />
        </View>
        {workspace && (
          <div key={workspace.dataset.key}>
            <View name="graph" current={view}>
              <GraphView workspace={workspace} />
            </View>
            {["graph", "twins", "take-away"].includes(view) && (
              <AdaptBar workspace={workspace} adaptation={adaptation} view={view} />
            )}
            <View name="twins" current={view}>
              <NeedsResult adaptation={adaptation}>{(result) => <ResultView result={result} />}</NeedsResult>
            </View>
            <View name="judge" current={view}>
              <JudgeView workspace={workspace} />
            </View>
            <View name="take-away" current={view}>
              <NeedsResult adaptation={adaptation}>
                {(result) => <TakeAwayView result={result} isStale={adaptation.isStale} />}
              </NeedsResult>
            </View>
          </div>
        )}
        <View name="transports" current={view}>
          <TransportsView />
        </View>
      </main>
      <footer>A twin is an estimate, and only as right as the graph behind it.</footer>
      {dropHint && <div className="drop-veil">{dropHint} It stays on this device.</div>}
    </>
  );
}
