// saxen ships no types. This is the part of it that is used.
declare module "saxen" {
  export class Parser {
    on(event: "openTag", handle: (name: string, attributes: () => Record<string, string>) => void): void;
    on(event: "closeTag" | "cdata" | "text", handle: (value: string) => void): void;
    /** Throws if the text is not well formed. */
    parse(xml: string): void;
  }
}
