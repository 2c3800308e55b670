import { type ReactElement, type ReactNode, Suspense, useState, useSyncExternalStore } from "react";
import { Boundary } from "../parts/boundary.tsx";

export const VIEWS = {
  data: "Data",
  gap: "Gap",
  graph: "Graph",
  twins: "Twins",
  transports: "Transports",
  judge: "Judge a model",
  "take-away": "Take it away",
} as const;

export type ViewName = keyof typeof VIEWS;

export function goTo(view: ViewName): void {
  location.hash = view;
}

function subscribe(notify: () => void): () => void {
  const onChange = (): void => {
    notify();
    window.scrollTo(0, 0);
  };
  window.addEventListener("hashchange", onChange);
  return () => window.removeEventListener("hashchange", onChange);
}

/** The view that the address names, so that links and the back button work on any static host. */
export function useView(): ViewName {
  const name = useSyncExternalStore(subscribe, () => location.hash.slice(1));
  return Object.hasOwn(VIEWS, name) ? (name as ViewName) : "gap";
}

interface ViewProps {
  readonly name: ViewName;
  readonly current: ViewName;
  readonly children: ReactNode;
}

/** Costs nothing until it is first shown. After that it is only hidden, and so keeps its state and its running jobs. */
export function View({ name, current, children }: ViewProps): ReactElement {
  const [wasShown, setShown] = useState(false);
  if (name === current && !wasShown) setShown(true);
  return (
    <div className="view" hidden={name !== current}>
      <Boundary>
        <Suspense>{wasShown && children}</Suspense>
      </Boundary>
    </div>
  );
}
