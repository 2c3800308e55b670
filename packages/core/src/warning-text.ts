import type { Warning } from "./errors.js";

type Worded = Pick<Warning, "message">;

const sentencesOf = ({ message }: Worded): string[] => message.split(/(?<=\.) (?=[A-Z"])/);

/** Warnings for a person to read. Those that end in one remedy share a cause, and become one text that gives it once. */
export function warningTexts(warnings: readonly Worded[]): string[] {
  const byRemedy = new Map<string | undefined, string[][]>();
  for (const sentences of warnings.map(sentencesOf)) {
    const alike = byRemedy.get(sentences.at(-1)) ?? [];
    alike.push(sentences);
    byRemedy.set(sentences.at(-1), alike);
  }
  return Array.from(byRemedy.values(), (alike) => {
    const [first] = alike;
    const lastOwn = first.findLastIndex((text, i) => alike.some((other) => other.at(i - first.length) !== text));
    const shared = first.slice(lastOwn + 1);
    const own = new Set(alike.map((sentences) => sentences.slice(0, -shared.length).join(" ")));
    return [...own, ...shared].filter(Boolean).join(" ");
  });
}

export function warningLines(warnings: readonly Warning[]): string[] {
  return warningTexts(warnings).map((text) => `Warning: ${text}`);
}
