// The parts of the drawing. SVG has no button element, so groups take that role.
import type { GraphLayout, Point } from "@fair/plot";
import type { KeyboardEvent, ReactElement, SVGProps } from "react";
import { describeLine, type Line } from "./selection.ts";

export type Box = GraphLayout["nodes"][number];

interface ButtonProps extends Omit<SVGProps<SVGGElement>, "onKeyDown" | "from" | "to"> {
  readonly onPress: (event: KeyboardEvent) => void;
  readonly onDelete: () => void;
}

function SvgButton({ onPress, onDelete, ...attributes }: ButtonProps): ReactElement {
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === "Enter" || event.key === " ") onPress(event);
    else if (event.key === "Delete" || event.key === "Backspace") onDelete();
    else return;
    event.preventDefault();
  };
  // biome-ignore lint/a11y/useSemanticElements: a button element cannot stand in SVG
  return <g role="button" tabIndex={0} onKeyDown={onKeyDown} {...attributes} />;
}

export function rectangle({ x, y, width, height }: Omit<Box, "name">): SVGProps<SVGRectElement> {
  return { x: x - width / 2, y: y - height / 2, width, height };
}

export function Arrowhead({ from, to }: { from: Point; to: Point }): ReactElement {
  const degrees = (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
  return <path className="head" d="M0 0l-8-3.5v7z" transform={`translate(${to.x} ${to.y}) rotate(${degrees})`} />;
}

/** The layout makes room for a name up to a limit, past which it is cut. */
const NARROW_LETTER = 6.5;
const ALWAYS_FITS = 28;

/** Cuts from the middle, since long names often differ only in their endings. */
function shortened(name: string, room: number): string {
  const letters = Array.from(name);
  const half = Math.floor((room - 1) / 2);
  return `${letters.slice(0, half).join("")}…${letters.slice(-half).join("")}`;
}

export function VariableShape({ box, ...button }: ButtonProps & { box: Box }): ReactElement {
  const { name, x, y, width } = box;
  const room = Math.floor((width - 10) / NARROW_LETTER);
  const isCut = name.length > room && (name.length > ALWAYS_FITS || name.length > 1.3 * room);
  return (
    <SvgButton aria-label={name} {...button}>
      <title>{name}</title>
      <rect {...rectangle(box)} />
      <text x={x} y={y}>
        {isCut ? shortened(name, room) : name}
      </text>
    </SvgButton>
  );
}

export function LineShape({ line, ...button }: ButtonProps & { line: Line }): ReactElement {
  const { path, points, kind, highlighted } = line;
  return (
    <SvgButton aria-label={describeLine(line)} {...button}>
      <title>{describeLine(line)}</title>
      <path className={highlighted ? "halo at-fault" : "halo"} d={path} />
      <path className="stroke" d={path} />
      {kind !== "suggested" && <Arrowhead from={points[points.length - 2]} to={points[points.length - 1]} />}
      {kind === "bidirected" && <Arrowhead from={points[1]} to={points[0]} />}
    </SvgButton>
  );
}

/** Where the way from a box's center to a point leaves the box. */
function borderOf(box: Box, toward: Point): Point {
  const [dx, dy] = [toward.x - box.x, toward.y - box.y];
  const share = Math.min(box.width / 2 / Math.abs(dx), box.height / 2 / Math.abs(dy));
  return { x: box.x + share * dx, y: box.y + share * dy };
}

/** An arrow that closes a cycle, which no layout can hold. It bows to its left, so that a way there and back makes a ring. */
export function CycleArrow({ from, to, ...button }: ButtonProps & { from: Box; to: Box }): ReactElement {
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  const bow = Math.min(0.5, 70 / length);
  const bend = { x: (from.x + to.x) / 2 + bow * (to.y - from.y), y: (from.y + to.y) / 2 - bow * (to.x - from.x) };
  const [start, end] = [borderOf(from, bend), borderOf(to, bend)];
  const path = `M${start.x} ${start.y}Q${bend.x} ${bend.y} ${end.x} ${end.y}`;
  return (
    <SvgButton
      className="line cycle"
      aria-label={`Arrow from ${from.name} to ${to.name}, which closes a cycle`}
      {...button}
    >
      <path className="halo" d={path} />
      <path className="stroke" d={path} />
      <Arrowhead from={bend} to={end} />
    </SvgButton>
  );
}
