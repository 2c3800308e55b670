import type { Twin } from "@fair/adapt";
import { type ReactElement, useCallback } from "react";
import { isChanged } from "../../parts/change.tsx";
import { Figure } from "../../parts/figure.tsx";
import { Card, Notice, Scroller, TableHead } from "../../parts/layout.tsx";
import { formatCell } from "../../parts/wording.ts";
import type { Result } from "../../setup/use-adaptation.ts";
import { personKey } from "../../worker/twin-search.ts";

interface Props {
  readonly result: Result;
  readonly twin: Twin;
  /** What the person's key is called: the ID column, or "row". */
  readonly keyName: string;
}

export function Person({ result: { worker }, twin, keyName }: Props): ReactElement {
  const draw = useCallback((width: number) => worker().draw(twin, width), [worker, twin]);
  const outside = twin.variables.filter(({ outside }) => outside).map(({ name }) => name);
  return (
    <Card
      title={`Meet one person’s twin (${keyName} ${personKey(twin)})`}
      lead="A twin keeps the person’s rank. Someone who is above 70% of similar people in their own group has a twin who is above 70% of similar people in the baseline group. That is done for one variable after another, causes first."
    >
      <div className="person">
        <div>
          <Scroller label="The person beside their twin">
            <table>
              <TableHead names={["Variable", "As recorded", "Twin"]} />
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
          {outside.length > 0 && (
            <Notice tone="caution">
              The data hold few people like this one, so trust the twin less in: {outside.join(", ")}.
            </Notice>
          )}
        </div>
        <Figure draw={draw} />
      </div>
    </Card>
  );
}
