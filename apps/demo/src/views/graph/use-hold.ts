import { type RefCallback, useCallback, useRef, useState } from "react";

/** Longer than a swipe rests before it moves, and shorter than the press that opens a phone's own menu. */
const HOLD_MS = 300;

/** Whether a finger has rested on a variable. Only then does it draw: any other touch scrolls the page. */
export function useHold(): [RefCallback<SVGSVGElement>, boolean] {
  const [isHeld, setHeld] = useState(false);
  const timer = useRef<number>(undefined);
  const ref = useCallback((svg: SVGSVGElement) => {
    const listening = new AbortController();
    const options = { passive: false, signal: listening.signal };
    let restingSince = Infinity;
    const letGo = (): void => {
      restingSince = Infinity;
      clearTimeout(timer.current);
      setHeld(false);
    };
    const touch = ({ target, timeStamp }: TouchEvent): void => {
      if (!(target as Element).closest(".variable")) return;
      restingSince = timeStamp;
      timer.current = window.setTimeout(() => setHeld(true), HOLD_MS);
    };
    // The events' own times decide, as a busy page runs its timers late. Browsers ignore touch-action inside an SVG.
    const move = (event: TouchEvent): void =>
      event.timeStamp - restingSince >= HOLD_MS ? event.preventDefault() : letGo();
    svg.addEventListener("touchstart", touch, options);
    svg.addEventListener("touchmove", move, options);
    svg.addEventListener("touchend", letGo, options);
    svg.addEventListener("touchcancel", letGo, options);
    return () => listening.abort();
  }, []);
  return [ref, isHeld];
}
