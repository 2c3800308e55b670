import { Component, type ReactNode } from "react";
import { Notice } from "./layout.tsx";

interface State {
  readonly problem?: string;
}

/** Keeps one view's failure, such as a script that did not arrive, from blanking the page and losing the work. */
export class Boundary extends Component<{ children: ReactNode }, State> {
  override state: State = {};

  static getDerivedStateFromError(error: unknown): State {
    return { problem: String(error) };
  }

  override render(): ReactNode {
    if (this.state.problem === undefined) return this.props.children;
    return (
      <Notice tone="error">
        This view failed ({this.state.problem}). The others still work: save what you need from them, check your
        connection, and reload the page.
      </Notice>
    );
  }
}
