import type { IndependenceTest } from "@fair/adapt";
import type { GraphJson } from "@fair/graph";
import type { Point } from "@fair/plot";
import { type MouseEvent, type PointerEvent, type ReactElement, useMemo, useState } from "react";
import { svgPoint } from "../../parts/svg-point.ts";
import { NARROWEST, useWidth } from "../../parts/use-width.ts";
import { type Edge, hasEdge } from "../../setup/choices.ts";
import { setArrow, setHiddenCause, setVariable, splitCycle } from "../../setup/graph-draft.ts";
import type { Workspace } from "../../setup/use-workspace.ts";
import { arrange } from "./arrange.ts";
import { edgesOf, isInvolved, type Link, type Selection } from "./selection.ts";
import { Arrowhead, type Box, CycleArrow, LineShape, rectangle, VariableShape } from "./shapes.tsx";
import { useHold } from "./use-hold.ts";

/** The layout is made for a figure. Enlarged, its parts are easier to hit. */
const MOST_ZOOM = 1.3;
const MARGIN = 14;

interface Props {
  readonly workspace: Workspace;
  readonly missingEdges: readonly IndependenceTest[];
  readonly selection: Selection | undefined;
  readonly onSelect: (selection: Selection | undefined) => void;
}

function roleOf(name: string, { choices, review }: Workspace): "protected" | "resolving" | "adapted" | "unchanged" {
  if (name === choices.protectedAttribute) return "protected";
  if (choices.resolving.includes(name)) return "resolving";
  return review.moved?.includes(name) ? "adapted" : "unchanged";
}

function covers({ x, y, width, height }: Box, point: Point): boolean {
  return Math.abs(point.x - x) <= width / 2 + 2 && Math.abs(point.y - y) <= height / 2 + 2;
}

export function Drawing({ workspace, missingEdges, selection, onSelect }: Props): ReactElement {
  const { draft, choices, review, edit } = workspace;
  const [ref, width = NARROWEST] = useWidth();
  const [drag, setDrag] = useState<{ from: Box; to: Point }>();
  const [watchTouches, isHeld] = useHold();
  const room = Math.max(NARROWEST, width / MOST_ZOOM - 2 * MARGIN);
  const cycle = useMemo(() => splitCycle(draft), [draft]);
  const highlight = cycle.path ?? review.path;
  const layout = useMemo(
    () => arrange(draft.graph, choices, { width: room, highlight, missingEdges }),
    [draft.graph, choices, room, highlight, missingEdges],
  );

  const change = (parts: GraphJson): void => {
    if (!draft.fault?.isInText) edit(parts);
  };
  const connect = (edge: Edge): void => {
    if (edge[0] !== edge[1] && !hasEdge(draft.parts.directed, edge)) change(setArrow(draft.parts, edge, true));
  };
  const remove = (line: Link): void => {
    const set = line.kind === "bidirected" ? setHiddenCause : setArrow;
    if (line.kind !== "suggested") change(edgesOf(line).reduce((parts, edge) => set(parts, edge, false), draft.parts));
  };
  const selected = selection && "variable" in selection ? selection.variable : undefined;
  const toggle = (variable: string): void => onSelect(variable === selected ? undefined : { variable });
  const pointOf = (event: PointerEvent<SVGGElement>): Point =>
    svgPoint(event.currentTarget.ownerSVGElement as SVGSVGElement, event);
  const boxAt = (point: Point): Box | undefined => layout.nodes.find((box) => covers(box, point));
  const release = (event: PointerEvent<SVGGElement>): void => {
    const target = boxAt(pointOf(event));
    if (drag && target?.name === drag.from.name) toggle(target.name);
    else if (drag && target && (isHeld || event.pointerType !== "touch")) connect([drag.from.name, target.name]);
    setDrag(undefined);
  };
  const pressLines = ({ clientX, clientY }: MouseEvent, pressed: Link): void => {
    const under = document.elementsFromPoint(clientX, clientY).map((shape) => shape.parentElement?.dataset.line);
    const others = layout.edges.filter((line, place) => line !== pressed && under.includes(String(place)));
    onSelect({ lines: [pressed, ...others] });
  };
  const controlsOf = (line: Link) => ({
    onClick: (event: MouseEvent) => pressLines(event, line),
    onPress: () => onSelect({ lines: [line] }),
    onDelete: () => remove(line),
  });

  const atFault = draft.fault?.cycle ?? review.path ?? [];
  const boxes = new Map(layout.nodes.map((box) => [box.name, box]));
  const size = { width: room + 2 * MARGIN, height: layout.height + 2 * MARGIN };
  const left = (layout.width - size.width) / 2;
  return (
    <div className="drawing" ref={ref}>
      {/* biome-ignore lint/a11y/useSemanticElements: a fieldset cannot hold SVG shapes */}
      <svg
        ref={watchTouches}
        role="group"
        aria-label="Causal graph"
        viewBox={`${left} ${-MARGIN} ${size.width} ${size.height}`}
        width={size.width * MOST_ZOOM}
      >
        {layout.tiers.map((tier) => (
          <rect key={tier.variables.join()} className="tier" {...rectangle(tier)} />
        ))}
        {layout.edges.map((line, place) => (
          <LineShape
            key={JSON.stringify([line.kind, line.from, line.to, line.highlighted])}
            line={line}
            className={`line ${line.kind}`}
            data-line={place}
            data-involved={selection && isInvolved(line, selection)}
            {...controlsOf(line)}
          />
        ))}
        {layout.nodes.map((box) => (
          <VariableShape
            key={box.name}
            box={box}
            className={`variable ${roleOf(box.name, workspace)} ${box.name === choices.outcome ? "outcome" : ""}`}
            aria-pressed={box.name === selected}
            data-at-fault={atFault.includes(box.name)}
            data-target={drag && (isHeld || drag.from.name !== box.name) && covers(box, drag.to)}
            onPointerDown={(event) => {
              event.currentTarget.setPointerCapture(event.pointerId);
              if (event.button === 0) setDrag({ from: box, to: pointOf(event) });
            }}
            onPointerMove={(event) => drag && setDrag({ ...drag, to: pointOf(event) })}
            onPointerUp={release}
            onPointerCancel={() => setDrag(undefined)}
            onPress={({ shiftKey }) => (shiftKey && selected ? connect([selected, box.name]) : toggle(box.name))}
            onDelete={() => change(setVariable(draft.parts, box.name, false))}
          />
        ))}
        {cycle.closing.map((step) => {
          const [from, to] = step.map((name) => boxes.get(name));
          const controls = controlsOf({ from: [step[0]], to: [step[1]], kind: "directed" });
          return from && to && from !== to && <CycleArrow key={from.name} from={from} to={to} {...controls} />;
        })}
        {drag && !covers(drag.from, drag.to) && (
          <g className="line pending">
            <path className="stroke" d={`M${drag.from.x} ${drag.from.y}L${drag.to.x} ${drag.to.y}`} />
            <Arrowhead {...drag} />
          </g>
        )}
      </svg>
      {layout.tiers.length > 0 && <small>An arrow to or from a gray box applies to every variable in it.</small>}
    </div>
  );
}
