import type { AdaptSummary, Twin } from "@fair/adapt";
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

/** The places of the variables, with those that change first, as a narrow screen shows only a few. */
function columnOrder({ variables, outcome }: AdaptSummary): number[] {
  const ranks = variables.map(({ name, role }) =>
    [name === outcome, role === "protected", role === "adapted", true].indexOf(true),
  );
  return [...ranks.keys()].sort((a, b) => ranks[a] - ranks[b]);
}

export function People({ result }: { result: Result }): ReactElement {
  const { worker, summary } = result;
  const [{ query, page }, setSearch] = useState({ query: "", page: 0 });
  const [chosen, setChosen] = useState<Twin>();
  const [opening, setOpening] = useState<Twin>();
  const personCard = useRef<HTMLDivElement>(null);
  const { value, problem } = useAnswer(useCallback(() => worker().findTwins(query, page), [worker, query, page]));
  const { twins = [], first = 0, matches = 0, pages = 0 } = value ?? {};
  if (!opening && twins[0]) setOpening(mostChanged(twins));
  const person = chosen ?? opening;
  const keyName = summary.id ?? "row";
  const columns = columnOrder(summary);
  const meet = (twin: Twin): void => {
    setChosen(twin);
    personCard.current?.scrollIntoView({ block: "nearest" });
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
            <input
              {...attributes}
              type="search"
              value={query}
              onChange={({ target }) => setSearch({ query: target.value, page: 0 })}
            />
          )}
        </Field>
        {problem && <Notice tone="error">{problem}</Notice>}
        <Scroller label="Table of twins">
          <table>
            <TableHead names={[keyName, ...columns.map((place) => summary.variables[place].name)]} />
            <tbody>
              {twins.map((twin) => (
                <tr key={twin.row} aria-current={twin.row === person?.row}>
                  <th scope="row">
                    <button type="button" className="link" onClick={() => meet(twin)}>
                      Meet {personKey(twin)}
                    </button>
                  </th>
                  {columns.map((place) => (
                    <ChangeCell key={place} variable={twin.variables[place]} />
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
          <button type="button" disabled={page === 0} onClick={() => setSearch({ query, page: page - 1 })}>
            Previous
          </button>
          <button type="button" disabled={page + 1 >= pages} onClick={() => setSearch({ query, page: page + 1 })}>
            Next
          </button>
        </div>
      </Card>
    </>
  );
}
