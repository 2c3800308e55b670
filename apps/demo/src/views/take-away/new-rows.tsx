import { type ReactElement, useCallback, useState } from "react";
import { ChangeCell } from "../../parts/change.tsx";
import { FileButton } from "../../parts/fields.tsx";
import { Card, Notice, Scroller, TableHead, Warnings } from "../../parts/layout.tsx";
import { useAnswer } from "../../parts/use-answer.ts";
import { counted } from "../../parts/wording.ts";
import type { Result } from "../../setup/use-adaptation.ts";
import { Code } from "./code.tsx";
import { download } from "./download.ts";
import { fileNames } from "./file-names.ts";
import { applyCommand } from "./shell-command.ts";

export function NewRows({ result, escapeFormulas }: { result: Result; escapeFormulas: boolean }): ReactElement {
  const { worker, recipe } = result;
  const [file, setFile] = useState<File>();
  const { value: twins, problem } = useAnswer(
    useCallback(() => file && worker().adaptNewRows(file, escapeFormulas), [worker, file, escapeFormulas]),
  );
  return (
    <Card
      title="Give new people their twins"
      lead="The model works on people it has never seen. Their file needs the same columns, but no outcome: if it has one, that stays as it is."
    >
      <FileButton label="Choose a file of new people" onFile={setFile} />
      {problem && <Notice tone="error">{problem}</Notice>}
      {twins && (
        <>
          <p role="status">
            Adapted {counted(twins.rowCount, "row")} of {twins.fileName}.
            {twins.dropped > 0 && ` Left out for missing cells: ${counted(twins.dropped, "row")}.`}
            {twins.outside > 0 && ` Unlike anyone in the data, and so less certain: ${counted(twins.outside, "row")}.`}
          </p>
          <Warnings warnings={twins.warnings} />
          <Scroller label="The first new twins">
            <table>
              <TableHead names={twins.names} />
              <tbody>
                {twins.preview.map(({ row, cells }) => (
                  <tr key={row}>
                    {cells.map((cell) => (
                      <ChangeCell key={cell.name} variable={cell} />
                    ))}
                  </tr>
                ))}
              </tbody>
            </table>
          </Scroller>
          <button type="button" onClick={() => download(twins.csv, fileNames(twins.fileName).twins)}>
            Download their twins
          </button>
        </>
      )}
      <p>With the model downloaded, this command does the same:</p>
      <Code label="the apply command" text={applyCommand(recipe, twins?.fileName ?? "new.csv", escapeFormulas)} />
    </Card>
  );
}
