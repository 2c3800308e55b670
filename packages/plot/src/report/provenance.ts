import { is, type OptionRule } from "@fair/core/internal";
import { markup } from "../drawing/markup.js";
import { aside, type Section, table } from "./parts.js";

/** What it takes to tell which run a report is of, and to repeat it. */
export interface Provenance {
  /** The version of Fair. */
  readonly version: string;
  /** The options of the run, each of which is shown as JSON. */
  readonly settings: Readonly<Record<string, unknown>>;
  /** The SHA-256 of each thing that the result rests on, such as `data` and `model`. */
  readonly hashes: Readonly<Record<string, string>>;
}

export const provenanceRule: OptionRule = {
  expected: "{ version, settings, hashes }",
  accepts(value) {
    const { version, settings, hashes } = Object(value);
    const areObjects = [settings, hashes].every(is.object.accepts);
    return is.text.accepts(version) && areObjects && Object.values(hashes).every(is.text.accepts);
  },
};

function asJson(value: unknown): string {
  return JSON.stringify(value, (_, part) => (typeof part === "bigint" ? String(part) : part)) ?? "";
}

export function provenanceSection(provenance: Provenance | undefined): Section | false {
  if (!provenance) return false;
  const settings = Object.entries(provenance.settings).filter(([, value]) => value !== undefined);
  const body = [
    markup`<p>Made with Fair ${provenance.version}.</p>`,
    table(Object.entries(provenance.hashes), [
      { head: "Of", cell: ([name]) => name },
      { head: "SHA-256", cell: ([, hash]) => markup`<code>${hash}</code>` },
    ]),
    table(settings, [
      { head: "Setting", cell: ([key]) => key },
      { head: "Value", cell: ([, value]) => markup`<code>${asJson(value)}</code>` },
    ]),
    aside("Any other setting had its default."),
  ];
  return { id: "provenance", title: "Provenance", body };
}
