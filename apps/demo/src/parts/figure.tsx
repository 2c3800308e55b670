import { type ReactElement, useCallback } from "react";
import { Notice } from "./layout.tsx";
import { useAnswer } from "./use-answer.ts";
import { useWidth } from "./use-width.ts";

export function Svg({ markup }: { markup: string }): ReactElement {
  // biome-ignore lint/security/noDangerouslySetInnerHtml: @fair/plot escapes every text that it draws
  return <div dangerouslySetInnerHTML={{ __html: markup }} />;
}

/** A figure of @fair/plot, drawn for the width that it has. `draw` must be memoized. */
export function Figure({ draw }: { draw: (width: number) => string | Promise<string> }): ReactElement {
  const [ref, width] = useWidth();
  const { value, problem } = useAnswer(useCallback(() => (width ? draw(width) : undefined), [draw, width]));
  return (
    <div className="figure" ref={ref} aria-busy={!value && !problem}>
      {value && <Svg markup={value} />}
      {problem && <Notice tone="error">{problem}</Notice>}
    </div>
  );
}
