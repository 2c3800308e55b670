import { lazy, type ReactElement, useState } from "react";
import { useAdaptation } from "../setup/use-adaptation.ts";
import { useRehearsal } from "../setup/use-rehearsal.ts";
import type { Workspace } from "../setup/use-workspace.ts";
import { AdaptBar } from "./adapt-bar.tsx";
import { GapView } from "./gap/gap-view.tsx";
import { GraphView } from "./graph/graph-view.tsx";
import { View, type ViewName } from "./navigation.tsx";
import { NeedsResult } from "./needs-result.tsx";
import type { Browsing } from "./result/people.tsx";
import { ResultView } from "./result/result-view.tsx";
import { TakeAwayView } from "./take-away/take-away-view.tsx";

const JudgeView = lazy(() => import("./judge/judge-view.tsx"));

/** The views of the data that is open. They start afresh with each opening. */
export function WorkViews({ workspace: unchecked, view }: { workspace: Workspace; view: ViewName }): ReactElement {
  const workspace = useRehearsal(unchecked, view === "graph");
  const adaptation = useAdaptation(workspace);
  // It outlasts a result, so that one person can be followed from one adaptation to the next.
  const browsing = useState<Browsing>({ query: "" });
  return (
    <div>
      <View name="gap" current={view}>
        <GapView workspace={workspace} isShown={view === "gap"} />
      </View>
      <View name="graph" current={view}>
        <GraphView workspace={workspace} />
      </View>
      {["graph", "twins", "take-away"].includes(view) && (
        <AdaptBar workspace={workspace} adaptation={adaptation} view={view} />
      )}
      <View name="twins" current={view}>
        <NeedsResult adaptation={adaptation}>
          {(result) => <ResultView result={result} browsing={browsing} />}
        </NeedsResult>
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
  );
}
