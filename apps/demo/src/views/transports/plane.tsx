import { type Point, prepareTransport } from "@fair/plot";
import { type KeyboardEvent, type PointerEvent, type ReactElement, useMemo, useRef } from "react";
import { Svg } from "../../parts/figure.tsx";
import { svgPoint } from "../../parts/svg-point.ts";
import { type Journey, world } from "./journeys.ts";

const KEY_STEP = 0.1;
const DIRECTIONS = new Map([
  ["ArrowLeft", [-1, 0]],
  ["ArrowRight", [1, 0]],
  ["ArrowDown", [0, -1]],
  ["ArrowUp", [0, 1]],
]);

interface Props {
  readonly width: number;
  readonly person: Point;
  readonly journeys: readonly Journey[];
  readonly onMove: (person: Point) => void;
}

export function Plane({ width, person, journeys, onMove }: Props): ReactElement {
  const frame = useRef<HTMLDivElement>(null);
  const figure = useMemo(() => {
    const [source, target] = [0, 1].map((group) => world.rows.filter(({ s }) => s === group));
    const score = (x1: number, x2: number): number => world.score({ s: 1, x1, x2 });
    return prepareTransport({ source, target }, { x: "x1", y: "x2", from: "0", to: "1", score, width });
  }, [width]);
  const follow = (event: PointerEvent): void => {
    const svg = frame.current?.querySelector("svg");
    if (svg && event.currentTarget.hasPointerCapture(event.pointerId)) onMove(figure.toData(svgPoint(svg, event)));
  };
  const grab = (event: PointerEvent): void => {
    // A finger elsewhere on the figure is scrolling the page.
    if (event.pointerType === "touch" && !(event.target instanceof HTMLButtonElement)) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    follow(event);
  };
  const nudge = (event: KeyboardEvent): void => {
    const [right, up] = DIRECTIONS.get(event.key) ?? [];
    if (right === undefined) return;
    event.preventDefault();
    onMove(figure.toData(figure.toPixel({ x: person.x + KEY_STEP * right, y: person.y + KEY_STEP * up })));
  };
  const { x: left, y: top } = figure.toPixel(person);
  return (
    <div className="plane" ref={frame} style={{ width }} onPointerDown={grab} onPointerMove={follow}>
      <Svg markup={figure.draw(journeys)} />
      <button
        type="button"
        className="handle"
        style={{ left, top }}
        aria-label="The person. Move with the arrow keys."
        onKeyDown={nudge}
      />
    </div>
  );
}
