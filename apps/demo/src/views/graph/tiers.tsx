import { type GraphJson, graphFromTiers } from "@fair/graph";
import { type ReactElement, useState } from "react";
import { asOptions, Select } from "../../parts/fields.tsx";
import { JobStatus } from "../../parts/job-status.tsx";
import { Notice, Scroller, TableHead, Warnings } from "../../parts/layout.tsx";
import { counted, formatShare } from "../../parts/wording.ts";
import { draftFromParts } from "../../setup/graph-draft.ts";
import { dataFor } from "../../setup/review.ts";
import { listTiers, tierOfEach } from "../../setup/tiers.ts";
import type { Workspace } from "../../setup/use-workspace.ts";
import type { Suggestion } from "../../worker/suggest-edges.ts";
import { useJob } from "../../worker/use-job.ts";

function Evidence({ edges, warnings }: Suggestion): ReactElement {
  return (
    <>
      <Notice tone="good">
        The graph below is the suggestion, with {counted(edges.length, "edge")}. Read it before you rely on it: every
        direction comes from your tiers. Undo brings back the one before.
      </Notice>
      <Warnings warnings={warnings} />
      <details>
        <summary>The evidence for each edge</summary>
        <Scroller label="Suggested edges">
          <table>
            <TableHead names={["Edge", "Strength, out of 1", "Kept in halves of the rows"]} />
            <tbody>
              {edges.map(({ from, to, kind, effect, stability, keptBy }) => (
                <tr key={JSON.stringify([from, to, kind])}>
                  <th scope="row">{[from, to].join(kind === "directed" ? " → " : " ↔ ")}</th>
                  <td>{effect?.toFixed(2) ?? "cannot be tested"}</td>
                  <td>{stability === undefined ? keptBy : formatShare(stability)}</td>
                </tr>
              ))}
            </tbody>
          </table>
        </Scroller>
      </details>
    </>
  );
}

export function Tiers({ workspace }: { workspace: Workspace }): ReactElement {
  const { dataset, draft, choices, change } = workspace;
  const { protectedAttribute, resolving, fairEdges, id, seed } = choices;
  const job = useJob<Suggestion>();
  const [startsOpen] = useState(draft.parts.directed.length === 0);
  const tierOf = tierOfEach(workspace);
  const tiers = listTiers(tierOf);
  const numbers = Array.from({ length: Math.max(0, ...tierOf.values()) + 1 }, (_, place) => String(place + 1));
  // The tiers are stated with it, or they would follow the new arrows.
  const draw = (parts: GraphJson): void => change(() => ({ draft: draftFromParts(parts), tiers: tierOf }));
  const suggest = (): void => {
    const question = {
      ...dataFor(dataset, choices, draft.graph.nodes),
      tiers,
      protectedAttribute,
      resolving,
      fairEdges,
      id,
      seed,
    };
    job.start((worker, onProgress) => worker.suggestGraph(question, onProgress), {
      onDone: ({ graph }) => draw(graph),
    });
  };
  const drawAll = (): void => draw(graphFromTiers(tiers, { hiddenCauses: true, resolving }).toJSON());
  const isUnfit = tiers.length < 2 || !!draft.fault?.isInText;
  return (
    <section className="card" aria-label="Tiers">
      <details open={startsOpen}>
        <summary>No graph yet? Say what comes before what, and get one suggested</summary>
        <div className="tiers">
          <p className="lead">
            An earlier tier may affect a later one. What the group cannot affect, such as age, goes in its tier. Two
            columns with no known order share a tier, and the outcome comes last.
          </p>
          <div className="fields">
            {dataset.columns.map(
              ({ name }) =>
                tierOf.has(name) && (
                  <Select
                    key={name}
                    label={`Tier of ${name}`}
                    value={String(tierOf.get(name))}
                    options={asOptions(numbers)}
                    onChange={(tier) => change(() => ({ tiers: new Map(tierOf).set(name, Number(tier)) }))}
                  />
                ),
            )}
          </div>
          <ol className="tier-order" aria-label="The tiers in order">
            {tiers.map((members) => (
              <li key={members[0]}>{members.join(", ")}</li>
            ))}
          </ol>
          <div className="row">
            <button type="button" className="primary" disabled={isUnfit} onClick={suggest}>
              Suggest a graph
            </button>
            <button type="button" disabled={isUnfit} onClick={drawAll}>
              Draw every edge that the tiers allow
            </button>
          </div>
          <JobStatus job={job} doing="Searching for edges" />
          {job.result?.graph === draft.parts && <Evidence {...job.result} />}
        </div>
      </details>
    </section>
  );
}
