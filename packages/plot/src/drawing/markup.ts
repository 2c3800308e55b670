// All SVG and HTML is written through one template, which escapes whatever is not already markup.

export interface Markup {
  readonly source: string;
}

/** Text is escaped, a number is a length in pixels, and `false` and `undefined` leave nothing. */
export type Content = Markup | string | number | false | undefined | readonly Content[];

// XML has no way to write these, and one of them would make a whole figure unreadable.
const UNWRITABLE = /[^\P{Cc}\t\n\r]|[\p{Cs}\p{Noncharacter_Code_Point}]/gu;

/** A tenth of a pixel is finer than any screen or printer shows. */
export function pixels(length: number): string {
  return String(Math.round(length * 10) / 10);
}

function write(content: Content): string {
  if (content === false || content === undefined) return "";
  if (typeof content === "number") return pixels(content);
  if (typeof content === "string") {
    return content.replace(UNWRITABLE, "\ufffd").replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
  }
  return "source" in content ? content.source : content.map(write).join("");
}

export function markup(parts: TemplateStringsArray, ...contents: readonly Content[]): Markup {
  return { source: parts.map((part, index) => part.replace(/\n\s*/g, " ") + write(contents[index])).join("") };
}
