import { type RefCallback, useCallback, useState } from "react";

/** The narrowest figure that @fair/plot draws. */
export const NARROWEST = 280;
const STEP = 10;

/** An element's width, in steps so that resizing seldom redraws. It is undefined until the element has been shown. */
export function useWidth(): [RefCallback<HTMLElement>, number | undefined] {
  const [width, setWidth] = useState<number>();
  const ref = useCallback((element: HTMLElement) => {
    const observer = new ResizeObserver(([{ contentRect }]) => {
      if (contentRect.width > 0) setWidth(Math.max(NARROWEST, STEP * Math.floor(contentRect.width / STEP)));
    });
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return [ref, width];
}
