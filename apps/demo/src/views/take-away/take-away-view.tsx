import { type ReactElement, useCallback, useState } from "react";
import { DownloadButton } from "../../parts/download-button.tsx";
import { Checkbox } from "../../parts/fields.tsx";
import { Card, Notice } from "../../parts/layout.tsx";
import { useAnswer } from "../../parts/use-answer.ts";
import { counted, formatCount } from "../../parts/wording.ts";
import type { Result } from "../../setup/use-adaptation.ts";
import type { FileKind } from "../../worker/files.ts";
import { Apostrophes } from "./apostrophes.tsx";
import { Code } from "./code.tsx";
import { download } from "./download.ts";
import { fileNames } from "./file-names.ts";
import { NewRows } from "./new-rows.tsx";
import { adaptCommand } from "./shell-command.ts";
import { typescriptCode } from "./typescript.ts";

const FILES: { kind: FileKind | "data"; title: string; description: string }[] = [
  { kind: "twins", title: "Adapted CSV", description: "Your rows, with each person’s twin in their place." },
  { kind: "model", title: "Model", description: "Finds the twins of new people, with fair apply or loadModel." },
  { kind: "report", title: "Report", description: "One page of assumptions, gaps and figures, to print or share." },
  { kind: "data", title: "Original data", description: "The file that the code below reads." },
];

const MOST_ROWS_NAMED = 10;

function LeftOut({ rows }: { rows: readonly number[] }): ReactElement {
  const named = rows.slice(0, MOST_ROWS_NAMED).map((row) => row + 1);
  const others = rows.length - named.length;
  return (
    <Notice tone="caution">
      The adapted CSV lacks {counted(rows.length, "row")} with missing cells ({named.join(", ")}
      {others > 0 && ` and ${formatCount(others)} more`}), so later rows move up. Match people by an ID, and not by row.
    </Notice>
  );
}

/** While the result is stale nothing can be downloaded, as it would pass for the result of the settings shown. */
export function TakeAwayView({ result, isStale }: { result: Result; isStale: boolean }): ReactElement {
  const { recipe, worker, dropped } = result;
  const { value: escaped = [] } = useAnswer(useCallback(() => worker().findEscapedColumns(), [worker]));
  const [escapeFormulas, setEscapeFormulas] = useState(true);
  const [{ making, problem }, setStatus] = useState<{ making?: string; problem?: string }>({});
  const names = fileNames(recipe.source.file.name);
  const tensorFlow = recipe.learner === "neural" && " It needs @tensorflow/tfjs and @tensorflow/tfjs-backend-wasm too.";
  const save = async (kind: FileKind | "data"): Promise<void> => {
    setStatus({ making: kind });
    try {
      download(kind === "data" ? recipe.source.file : await worker().makeFile(kind, escapeFormulas), names[kind]);
      setStatus({});
    } catch (error) {
      setStatus({ problem: (error as Error).message });
    }
  };
  return (
    <>
      <Card title="Download">
        <div className="choices">
          {FILES.map(({ kind, ...words }) => (
            <DownloadButton
              key={kind}
              {...words}
              fileName={names[kind]}
              isPreparing={making === kind}
              disabled={isStale}
              onClick={() => save(kind)}
            />
          ))}
        </div>
        <Checkbox
          label="Put an apostrophe before text that a spreadsheet would run as a formula"
          checked={escapeFormulas}
          onChange={setEscapeFormulas}
        />
        {escapeFormulas && <Apostrophes columns={escaped} />}
        {dropped.length > 0 && <LeftOut rows={dropped} />}
        {problem && <Notice tone="error">{problem}</Notice>}
      </Card>
      <div className="pair">
        <Card
          title="The same twins in TypeScript"
          lead={
            <>
              With Fair’s packages installed, save it as <code>twins.mts</code> beside the data and run{" "}
              <code>npx tsx twins.mts</code>.{tensorFlow}
            </>
          }
        >
          <Code label="the TypeScript" text={typescriptCode(recipe, escapeFormulas)} />
        </Card>
        <Card
          title="The same twins from the command line"
          lead={
            <>
              With the <code>fair</code> command installed, paste this into bash or zsh in the data’s folder.
              {tensorFlow}
            </>
          }
        >
          <Code label="the adapt command" text={adaptCommand(recipe, escapeFormulas)} />
        </Card>
      </div>
      <small>
        Browsers and Node round some arithmetic differently, so the last digits of a twin’s values can differ.
      </small>
      <NewRows result={result} isStale={isStale} escapeFormulas={escapeFormulas} />
    </>
  );
}
