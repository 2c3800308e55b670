import type { ReactNode } from "react";
import { columnOf } from "../../data/dataset.ts";
import { Notice } from "../../parts/layout.tsx";
import { withRoles } from "../../setup/choices.ts";
import type { Workspace } from "../../setup/use-workspace.ts";

/** A name, quoted or bare, and its attributes if it has any. Matching every name keeps the search out of quotes. */
const NAME = /(?:"((?:[^"\\]|\\.)*)"|([^\s;{}[\]<>"]+))(?:\s*\[([^[\]]*)\])?/g;

/** The variables that DAGitty text gives one of these marks. A parsed graph keeps none of them. */
function marked(text: string, marks: readonly string[]): string[] {
  return [...text.matchAll(NAME)].flatMap(([, quoted, bare, attributes = ""]) => {
    const words = attributes.replace(/"[^"]*"/g, "").split(/[\s,;]+/);
    return words.some((word) => marks.includes(word.toLowerCase())) ? (bare ?? quoted.replace(/\\(.)/g, "$1")) : [];
  });
}

/** Says what became of DAGitty's marks, and offers the roles that they name. */
export function TextMarks({ workspace: { dataset, draft, choices, choose } }: { workspace: Workspace }): ReactNode {
  if (draft.fault) return null;
  const latent = marked(draft.text, ["latent", "unobserved", "l", "u"]);
  const exposures = marked(draft.text, ["exposure", "e"]);
  const outcomes = marked(draft.text, ["outcome", "o"]);
  const facts = [
    exposures.length > 0 && `Marked as exposure: ${exposures.join(", ")}.`,
    outcomes.length > 0 && `Marked as outcome: ${outcomes.join(", ")}.`,
    exposures.length + outcomes.length > 0 && "Only the roles under “The question” count.",
    latent.length > 0 &&
      `Marked as latent, and so drawn as the arrows and hidden causes implied: ${latent.join(", ")}.`,
  ].filter(Boolean);
  if (facts.length === 0) return null;
  const isUsable = (name: string): boolean => draft.graph.has(name) && name !== choices.id;
  const group = exposures.find((name) => isUsable(name) && columnOf(dataset, name)?.values);
  const outcome = outcomes.find((name) => isUsable(name) && name !== group);
  const roles = withRoles(choices, { ...(group && { protectedAttribute: group }), ...(outcome && { outcome }) });
  return (
    <Notice tone="plain">
      {facts.join(" ")}{" "}
      {Object.keys(roles).length > 0 && (
        <button type="button" className="link" onClick={() => choose(roles)}>
          Take the roles from the text
        </button>
      )}
    </Notice>
  );
}
