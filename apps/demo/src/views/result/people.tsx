import type { AdaptSummary, Twin, TwinVariable } from "@fair/adapt";
import { type ReactElement, useCallback, useRef, useState } from "react";
import { ChangeCell, isChanged } from "../../parts/change.tsx";
import { Field } from "../../parts/fields.tsx";
import { Card, Notice, Scroller, TableHead } from "../../parts/layout.tsx";
import { useAnswer } from "../../parts/use-answer.ts";
import { formatCount } from "../../parts/wording.ts";
import type { Result } from "../../setup/use-adaptation.ts";
import { personKey } from "../../worker/twin-search.ts";
import { Person } from "./person.tsx";

/** Someone with something to show, to meet first. */
function mostChanged(twins: readonly Twin[]): Twin {
  const changes = ({ variables }: Twin): number => variables.filter(isChanged).length;
  return twins.reduce((best, twin) => (changes(twin) > changes(best) ? twin : best));
}

/** What the visitor searched for, and the row of the person whom they chose. */
export interface Browsing {
  readonly query: string;
  readonly row?: number;
}

export interface PeopleProps {
  readonly result: Result;
  readonly browsing: readonly [Browsing, (browsing: Browsing) => void];
}

/** Those that change come first, as a narrow screen shows only a few. */
function inColumnOrder({ variables }: Twin, { variables: known, outcome }: AdaptSummary): TwinVariable[] {
  const rank = ({ name }: TwinVariable): number => {
    const { role = "adapted" } = known.find((variable) => variable.name === name) ?? {};
    return [name === outcome, role === "protected", role === "adapted", true].indexOf(true);
  };
  return variables.toSorted((a, b) => rank(a) - rank(b));
}

export function People({ result, browsing: [{ query, row }, browse] }: PeopleProps): ReactElement {
  const { worker, summary } = result;
  const [page, setPage] = useState(0);
  const personCard = useRef<HTMLDivElement>(null);
  const { value, problem } = useAnswer(useCallback(() => worker().findTwins(query, page), [worker, query, page]));
  const { twins = [], first = 0, matches = 0, pages = 0 } = value ?? {};
  const { value: person } = useAnswer(
    useCallback(
      async () =>
        (row === undefined ? undefined : await worker().findTwin(row)) ??
        mostChanged((await worker().findTwins("", 0)).twins),
      [worker, row],
    ),
  );
  const keyName = summary.id ?? "row";
  const names = person ? inColumnOrder(person, summary).map(({ name }) => name) : [];
  const meet = (twin: Twin): void => {
    browse({ query, row: twin.row });
    personCard.current?.scrollIntoView({ block: "nearest" });
  };
  const search = (query: string): void => {
    browse({ query, row });
    setPage(0);
  };
  return (
    <>
      <div ref={personCard}>{person && <Person result={result} twin={person} keyName={keyName} />}</div>
      <Card
        title="Everyone’s twin"
        lead={`Values in blue are the twin’s.${summary.target === "barycenter" ? "" : " People in the baseline group are their own twins, and are listed only in a search."}`}
      >
        <Field label="Search people" hint={`By ${keyName}, or by any values in the table.`}>
          {(attributes) => (
            <input {...attributes} type="search" value={query} onChange={({ target }) => search(target.value)} />
          )}
        </Field>
        {problem && <Notice tone="error">{problem}</Notice>}
        <Scroller label="Table of twins">
          <table>
            <TableHead names={[keyName, ...names]} />
            <tbody>
              {twins.map((twin) => (
                <tr key={twin.row} aria-current={twin.row === person?.row}>
                  <th scope="row">
                    <button type="button" className="link" onClick={() => meet(twin)}>
                      Meet {personKey(twin)}
                    </button>
                  </th>
                  {inColumnOrder(twin, summary).map((variable) => (
                    <ChangeCell key={variable.name} variable={variable} />
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </Scroller>
        <div className="row">
          <p role="status">
            {matches > 0 &&
              `${formatCount(first + 1)} to ${formatCount(first + twins.length)} of ${formatCount(matches)}`}
            {value && matches === 0 && "Nobody matches. Try fewer words."}
          </p>
          <button type="button" disabled={page === 0} onClick={() => setPage(page - 1)}>
            Previous
          </button>
          <button type="button" disabled={page + 1 >= pages} onClick={() => setPage(page + 1)}>
            Next
          </button>
        </div>
      </Card>
    </>
  );
}
