import { lazy, type ReactElement, useEffect } from "react";
import { JobStatus } from "./parts/job-status.tsx";
import { useFileDrop } from "./parts/use-file-drop.ts";
import { useFocusRescue } from "./parts/use-focus-rescue.ts";
import { useWorkspace } from "./setup/use-workspace.ts";
import { DatasetView } from "./views/data/dataset-view.tsx";
import { Header } from "./views/header.tsx";
import { goTo, useView, View } from "./views/navigation.tsx";
import { WorkViews } from "./views/work-views.tsx";

const TransportsView = lazy(() => import("./views/transports/transports-view.tsx"));

export function App(): ReactElement {
  const view = useView();
  const { workspace, opener } = useWorkspace();
  useFocusRescue();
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
        {workspace && <WorkViews key={workspace.dataset.key} workspace={workspace} view={view} />}
        <View name="transports" current={view}>
          <TransportsView />
        </View>
      </main>
      <footer>A twin is an estimate, and only as right as the graph behind it.</footer>
      {dropHint && <div className="drop-veil">{dropHint} It stays on this device.</div>}
    </>
  );
}
