// A workbook is a zip archive of XML parts (ECMA-376).
import { decodeXML } from "entities/decode";
import { unzipSync } from "fflate";
import { Parser } from "saxen";
import { checkWorkbookBytes } from "../limits.js";

export type Attributes = Readonly<Partial<Record<string, string>>>;

/** Names come without their namespace's prefix, which each writer chooses freely. */
export interface Visitor {
  open?(name: string, attributes: () => Attributes): void;
  text?(text: string): void;
  close?(name: string): void;
}

const localName = (name: string): string => name.slice(name.indexOf(":") + 1);

export class Archive {
  readonly #bytes: Uint8Array;
  #unpacked = 0;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
  }

  /** fflate unpacks no more than the size that the archive states, so that size can be held to the limit. */
  #unpack(path: string): Uint8Array | undefined {
    const filter = ({ name, originalSize }: { name: string; originalSize: number }): boolean => {
      if (name.toLowerCase() !== path.toLowerCase()) return false;
      this.#unpacked += originalSize;
      checkWorkbookBytes(this.#unpacked);
      return true;
    };
    return Object.values(unzipSync(this.#bytes, { filter }))[0];
  }

  visit(path: string, { open, text, close }: Visitor): void {
    const part = this.#unpack(path);
    if (!part) throw new Error(`it has no part ${path}`);
    const parser = new Parser();
    parser.on("openTag", (name, attributes) =>
      open?.(localName(name), () => {
        const decoded: Record<string, string> = {};
        for (const [key, value] of Object.entries(attributes())) decoded[localName(key)] = decodeXML(value);
        return decoded;
      }),
    );
    // The parser's own decoder cuts a character reference to 16 bits.
    parser.on("text", (value) => text?.(decodeXML(value)));
    parser.on("cdata", (value) => text?.(value));
    parser.on("closeTag", (name) => close?.(localName(name)));
    parser.parse(new TextDecoder("utf-8", { fatal: true }).decode(part));
  }

  /** The attributes of every element with one of the names, in order. */
  elements(path: string, ...names: string[]): { name: string; attributes: Attributes }[] {
    const found: { name: string; attributes: Attributes }[] = [];
    this.visit(path, {
      open: (name, attributes) => names.includes(name) && found.push({ name, attributes: attributes() }),
    });
    return found;
  }
}
