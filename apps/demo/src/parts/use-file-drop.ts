import { useEffect, useEffectEvent, useState } from "react";

/**
 * Takes a file dropped anywhere on the page, and gives the hint to show while one is held over it. An element with a
 * `data-drop-hint` has its own, and takes the file itself.
 */
export function useFileDrop(pageHint: string, onFile: (file: File) => void): string | undefined {
  const [hint, setHint] = useState<string>();
  const handle = useEffectEvent((event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    const zone = event.target instanceof Element ? event.target.closest<HTMLElement>("[data-drop-hint]") : null;
    const isOver = event.type === "dragover" || (event.type === "dragleave" && event.relatedTarget !== null);
    setHint(isOver ? (zone?.dataset.dropHint ?? pageHint) : undefined);
    if (event.type === "drop" && !zone && event.dataTransfer.files[0]) onFile(event.dataTransfer.files[0]);
  });
  useEffect(() => {
    const listening = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      window.addEventListener(type, (event) => handle(event), { signal: listening.signal });
    }
    return () => listening.abort();
  }, []);
  return hint;
}
