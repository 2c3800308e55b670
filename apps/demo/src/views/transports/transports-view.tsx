import type { Point } from "@fair/plot";
import { type ReactElement, useCallback, useState } from "react";
import { Card } from "../../parts/layout.tsx";
import { useAnswer } from "../../parts/use-answer.ts";
import { useWidth } from "../../parts/use-width.ts";

import { journeysOf } from "./journeys.ts";
import { Plane } from "./plane.tsx";

function place({ x, y }: Point): string {
  return `x1 = ${x.toFixed(2)}, x2 = ${y.toFixed(2)}`.replaceAll("-", "−");
}

export default function TransportsView(): ReactElement {
  const [person, setPerson] = useState<Point>({ x: -2, y: -1 });
  const [ref, width] = useWidth();
  const { value: journeys = [] } = useAnswer(useCallback(() => journeysOf(person), [person]));
  return (
    <Card
      title="One person, three possible twins"
      lead="A transport carries each person of one group to a place in another. Here are two simulated groups with two features, and a model that scores everyone. Drag the person, and watch three transports disagree."
    >
      <div className="transports">
        <div ref={ref} className="figure">
          {width && <Plane width={width} person={person} journeys={journeys} onMove={setPerson} />}
        </div>
        <div>
          <p>
            <b>The person</b> is in group 0, at <output aria-label="The person’s place">{place(person)}</output>. The
            model’s score after each step:
          </p>
          {journeys.map(({ label, points, twin }) => (
            <table key={label} className="journey">
              <caption>
                <b>{label}</b> <small>twin at {place(twin)}</small>
              </caption>
              <tbody>
                {points.map(({ label, score }) => (
                  <tr key={label}>
                    <th scope="row">{label}</th>
                    <td>{score.toFixed(3)}</td>
                  </tr>
                ))}
              </tbody>
            </table>
          ))}
        </div>
      </div>
      <p className="lead">
        The first two are <b>sequential</b>: they match ranks one feature at a time, as adapting does. The first is
        right if x1 causes x2, and the second if x2 causes x1, which is why the graph matters. <b>Optimal transport</b>{" "}
        needs no graph, and moves the group as little as it can. The gray lines of equal score are for a member of group
        1.
      </p>
    </Card>
  );
}
