import { FairError } from "@fair/core";
import { checkRowLength } from "../limits.js";

/** The text of one row. */
export interface JsonRecord {
  readonly line: number;
  readonly text: string;
}

/** One record per line that is not blank. */
export async function* splitLines(blocks: AsyncIterable<string>): AsyncGenerator<JsonRecord[]> {
  let pending = "";
  let line = 1;
  const toRecords = (lines: readonly string[]): JsonRecord[] =>
    lines.flatMap((text) => {
      checkRowLength(text.length, line++);
      return text.trim() === "" ? [] : { line: line - 1, text: text.endsWith("\r") ? text.slice(0, -1) : text };
    });
  for await (const block of blocks) {
    const lines = block.split("\n");
    lines[0] = pending + lines[0];
    pending = lines.pop() ?? "";
    yield toRecords(lines);
    checkRowLength(pending.length, line);
  }
  yield toRecords([pending]);
}

function malformedJson(problem: string): FairError {
  return new FairError("malformed-json", `${problem} JSON data must be one array of objects, or one object per line.`);
}

/** Finds where the items of one array, or a series of objects, start and end. Parsing them is left to JSON.parse. */
class ItemSplitter {
  readonly #itemDepth: number;
  #depth = 0;
  #inString = false;
  #isEscaped = false;
  #isClosed = false;
  #line = 1;
  #itemLine = 0;
  #pending = "";

  constructor(isArray: boolean) {
    this.#itemDepth = isArray ? 1 : 0;
  }

  push(block: string): JsonRecord[] {
    const records: JsonRecord[] = [];
    let start = 0;
    const endItem = (end: number): void => {
      const text = (this.#pending + block.slice(start, end)).trimEnd();
      checkRowLength(text.length, this.#itemLine);
      records.push({ line: this.#itemLine, text });
      this.#pending = "";
      this.#itemLine = 0;
    };
    for (let at = 0; at < block.length; at++) {
      const character = block[at];
      if (character === "\n") this.#line++;
      if (this.#inString) {
        this.#inString = this.#isEscaped || character !== '"';
        this.#isEscaped = !this.#isEscaped && character === "\\";
      } else if (character > " ") {
        if (this.#isClosed) throw malformedJson(`Line ${this.#line} has more text after the end of the array.`);
        const isBetween = this.#depth === this.#itemDepth && (character === "," || character === "]");
        if (isBetween && this.#itemLine) endItem(at);
        if (!isBetween && !this.#itemLine && this.#depth >= this.#itemDepth) [start, this.#itemLine] = [at, this.#line];
        this.#enter(character);
        if (this.#depth === 0 && character === "}" && this.#itemLine) endItem(at + 1);
      }
    }
    if (this.#itemLine) this.#pending += block.slice(start);
    checkRowLength(this.#pending.length, this.#itemLine);
    return records;
  }

  #enter(character: string): void {
    if (character === '"') this.#inString = true;
    else if (character === "{" || character === "[") this.#depth++;
    else if (character === "}" || character === "]") this.#isClosed = --this.#depth < this.#itemDepth;
  }

  end(): void {
    if (this.#depth === 0 && !this.#itemLine) return;
    throw malformedJson(`The data is cut short, or a bracket is missing, from line ${this.#itemLine || this.#line}.`);
  }
}

export async function* splitItems(blocks: AsyncIterable<string>, isArray: boolean): AsyncGenerator<JsonRecord[]> {
  const splitter = new ItemSplitter(isArray);
  for await (const block of blocks) yield splitter.push(block);
  splitter.end();
}
