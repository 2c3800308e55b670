import type { ReactElement } from "react";

const VARIABLES = [
  ["protected", "Protected"],
  ["adapted", "Moves"],
  ["resolving", "Resolving"],
  ["unchanged", "Stays"],
  ["unchanged outcome", "Outcome"],
];
const LINES = [
  ["directed", "May affect"],
  ["fair", "Fair edge"],
  ["bidirected", "Hidden common cause"],
  ["suggested", "Suggested by the data"],
];

export function Legend(): ReactElement {
  return (
    <ul className="legend" aria-label="Key to the drawing">
      {VARIABLES.map(([role, label]) => (
        <li key={role}>
          <svg viewBox="0 0 24 14" aria-hidden className={`variable ${role}`}>
            <rect x="2" y="2" width="20" height="10" />
          </svg>
          {label}
        </li>
      ))}
      {LINES.map(([kind, label]) => (
        <li key={kind}>
          <svg viewBox="0 0 24 14" aria-hidden className={`line ${kind}`}>
            <path className="stroke" d="M1 7h22" />
          </svg>
          {label}
        </li>
      ))}
    </ul>
  );
}
