import { type ReactElement, useCallback, useState } from "react";
import type { Source } from "../../data/dataset.ts";
import { ChangeCell } from "../../parts/change.tsx";
import { FileButton } from "../../parts/fields.tsx";
import { Card, Notice, Scroller, TableHead, Warnings } from "../../parts/layout.tsx";
import { useAnswer } from "../../parts/use-answer.ts";
import { counted } from "../../parts/wording.ts";
import type { Result } from "../../setup/use-adaptation.ts";
import { ReadingOptions } from "../data/reading-options.tsx";
import { Apostrophes } from "./apostrophes.tsx";
import { Code } from "./code.tsx";
import { download } from "./download.ts";
import { fileNames } from "./file-names.ts";
import { applyCommand } from "./shell-command.ts";

interface Props {
  readonly result: Result;
  readonly isStale: boolean;
  readonly escapeFormulas: boolean;
}

export function NewRows({ result, isStale, escapeFormulas }: Props): ReactElement {
  const { worker, recipe } = result;
  const [source, setSource] = useState<Source>();
  // A wrong encoding or separator is refused, but "1,234" and 01/02/2024 must mean what they meant in the data.
  const { decimal, dateOrder } = recipe.source.reading;
  const spelling = { ...(decimal && { decimal }), ...(dateOrder && { dateOrder }) };
  const open = (file?: File): void => file && setSource({ file, reading: spelling });
  const { value: twins, problem } = useAnswer(
    useCallback(() => source && worker().adaptNewRows(source, escapeFormulas), [worker, source, escapeFormulas]),
  );
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the button inside does the same by keyboard
    <div
      data-drop-hint="Drop the file to give its people their twins."
      onDrop={(event) => open(event.dataTransfer.files[0])}
    >
      <Card
        title="Give new people their twins"
        lead="The model works on people it has never seen. Their file needs the same columns, but no outcome: if it has one, that stays as it is."
      >
        <FileButton label="Choose a file of new people" onFile={open} />
        {problem && <Notice tone="error">{problem}</Notice>}
        {source && <ReadingOptions source={source} isNeeded={!!problem} onChange={setSource} />}
        {twins && (
          <>
            <p role="status">
              Adapted {counted(twins.rowCount, "row")} of {twins.fileName}.
              {twins.dropped > 0 && ` Left out for missing cells: ${counted(twins.dropped, "row")}.`}
              {twins.outside > 0 &&
                ` Unlike anyone in the data, and so less certain: ${counted(twins.outside, "row")}.`}
            </p>
            <Apostrophes columns={twins.escaped} />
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
            <button
              type="button"
              disabled={isStale}
              onClick={() => download(twins.csv, fileNames(twins.fileName).twins)}
            >
              Download their twins
            </button>
          </>
        )}
        <p>With the model downloaded, this command does the same:</p>
        <Code
          label="the apply command"
          text={applyCommand(recipe, twins?.fileName ?? "new.csv", source?.reading ?? spelling, escapeFormulas)}
        />
      </Card>
    </div>
  );
}
