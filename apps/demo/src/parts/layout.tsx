import type { Warning } from "@fair/core";
import type { ReactElement, ReactNode } from "react";
import { inPageWords } from "./page-words.ts";

interface CardProps {
  readonly title: string;
  readonly lead?: ReactNode;
  readonly children?: ReactNode;
}

export function Card({ title, lead, children }: CardProps): ReactElement {
  return (
    <section className="card" aria-label={title}>
      <h2>{title}</h2>
      {lead && <p className="lead">{lead}</p>}
      {children}
    </section>
  );
}

interface NoticeProps {
  readonly tone: "error" | "caution" | "good" | "plain";
  readonly children: ReactNode;
}

export function Notice({ tone, children }: NoticeProps): ReactElement {
  return (
    <div className={`notice ${tone}`} role={tone === "error" ? "alert" : "status"}>
      {children}
    </div>
  );
}

export function Warnings({ warnings }: { warnings: readonly Warning[] }): ReactNode {
  const messages = [...new Set(warnings.map(({ message }) => inPageWords(message)))];
  if (messages.length === 0) return null;
  return (
    <details className="notice caution">
      <summary>
        {messages.length === 1 ? "One thing" : `${messages.length} things`} to know before relying on this
      </summary>
      <ul>
        {messages.map((message) => (
          <li key={message}>{message}</li>
        ))}
      </ul>
    </details>
  );
}

/** Wide content scrolls inside its card, by keyboard too. */
export function Scroller({ label, children }: { label: string; children: ReactNode }): ReactElement {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: only a focused region scrolls by keyboard
    <section className="scroller" aria-label={label} tabIndex={0}>
      {children}
    </section>
  );
}

export function TableHead({ names }: { names: readonly string[] }): ReactElement {
  return (
    <thead>
      <tr>
        {names.map((name, column) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a column of the data may share its name with one of ours
          <th key={column} scope="col">
            {name}
          </th>
        ))}
      </tr>
    </thead>
  );
}
