import type { Twin } from "@fair/adapt";
import { type ReactElement, useCallback } from "react";
import { isChanged } from "../../parts/change.tsx";
import { Figure } from "../../parts/figure.tsx";
import { Card, Notice, Scroller, TableHead } from "../../parts/layout.tsx";
import { formatCell } from "../../parts/wording.ts";
import type { Result } from "../../setup/use-adaptation.ts";
import { isOwnTwin, personKey } from "../../worker/twin-search.ts";

interface Props {
  readonly result: Result;
  readonly twin: Twin;
  /** What the person's key is called: the ID column, or "row". */
  readonly keyName: string;
}

export function Person({ result: { worker, summary, dropped }, twin, keyName }: Props): ReactElement {
  const draw = useCallback((width: number) => worker().draw(twin, width), [worker, twin]);
  const outside = twin.variables.filter(({ outside }) => outside).map(({ name }) => name);
  const drawn = summary.variables
    .filter(
      ({ role, levels, formula }, place) =>
        role === "adapted" && levels && !formula && isChanged(twin.variables[place]),
    )
    .map(({ name }) => name);
  const leftOutAbove = summary.id === undefined ? dropped.filter((row) => row < twin.row).length : 0;
  const staysPut = isOwnTwin(twin, summary);
  const { strength = 1, derived = [] } = summary;
  const way = `${100 * strength}% of the way`;
  const destination = summary.target === "barycenter" ? "the middle of all groups" : "the baseline group";
  return (
    <Card
      title={`Meet one person’s twin (${keyName} ${personKey(twin)})`}
      lead={`A twin keeps the person’s rank. Someone who is above 70% of similar people in their own group has a twin who is above 70% of similar people in ${destination}. That is done for one variable after another, causes first.${strength < 1 ? ` At strength ${strength}, the values here lie only ${way} to that twin.` : ""}`}
    >
      <div className="person">
        <div>
          <Scroller label="The person beside their twin">
            <table>
              <TableHead names={["Variable", "As recorded", strength < 1 ? way : "Twin"]} />
              <tbody>
                {twin.variables.map((variable) => (
                  <tr key={variable.name} data-changed={isChanged(variable)}>
                    <th scope="row">{variable.name}</th>
                    <td>{formatCell(variable.observed)}</td>
                    <td className={isChanged(variable) ? "twin" : undefined}>{formatCell(variable.twin)}</td>
                  </tr>
                ))}
              </tbody>
            </table>
          </Scroller>
          {staysPut && <Notice tone="plain">This person is in the baseline group, and so is their own twin.</Notice>}
          {drawn.length > 0 && (
            <Notice tone="plain">
              Categories have no exact rank, so a change in {drawn.join(", ")} is a random draw, with the chances that
              make the groups match. Another seed can give this person another value.
            </Notice>
          )}
          {derived.length > 0 && !staysPut && (
            <Notice tone="plain">Worked out by formula: {derived.map(({ text }) => text).join("; ")}.</Notice>
          )}
          {leftOutAbove > 0 && (
            <Notice tone="plain">
              This is row {twin.row + 1} of your file. Rows above it were left out, so it is row{" "}
              {twin.row + 1 - leftOutAbove} of the adapted CSV.
            </Notice>
          )}
          {outside.length > 0 && (
            <Notice tone="caution">
              The data hold few people like this one, so trust the twin less in: {outside.join(", ")}.
            </Notice>
          )}
        </div>
        {!staysPut && <Figure draw={draw} />}
      </div>
    </Card>
  );
}
