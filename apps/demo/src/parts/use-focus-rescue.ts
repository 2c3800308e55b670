import { useEffect } from "react";

/** When the focused control goes away, as Cancel and a deleted arrow do, focus goes to the named part that held it. */
export function useFocusRescue(): void {
  useEffect(() => {
    let path: Element[] = [];
    const listening = new AbortController();
    const remember = (event: Event): void => {
      path = event.type === "focusin" ? event.composedPath().filter((part) => part instanceof Element) : [];
    };
    for (const type of ["pointerdown", "focusin"])
      window.addEventListener(type, remember, { signal: listening.signal });
    const observer = new MutationObserver(() => {
      if (path[0]?.isConnected !== false || document.activeElement !== document.body) return;
      const holder = path.find((part) => part.isConnected && part.matches("[aria-label], main")) as
        | HTMLElement
        | undefined;
      if (!holder) return;
      if (!holder.hasAttribute("tabindex")) holder.tabIndex = -1;
      holder.focus({ preventScroll: true });
    });
    observer.observe(document.body, { childList: true, subtree: true });
    return () => {
      listening.abort();
      observer.disconnect();
    };
  }, []);
}
