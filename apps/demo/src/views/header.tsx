import type { ReactElement } from "react";
import icon from "../icon.svg";
import { VIEWS, type ViewName } from "./navigation.tsx";

export function Header({ view }: { view: ViewName }): ReactElement {
  return (
    <header>
      <div className="masthead">
        <h1>
          <img src={icon} alt="" width="34" height="34" /> Fair
        </h1>
        <p>What would a person’s record be, had they been in another group?</p>
        <small>Your data never leaves this browser</small>
      </div>
      <nav aria-label="Views">
        {Object.entries(VIEWS).map(([name, title]) => (
          <a key={name} href={`#${name}`} aria-current={name === view ? "page" : undefined}>
            {title}
          </a>
        ))}
      </nav>
    </header>
  );
}
