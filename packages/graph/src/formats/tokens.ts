import { FairError } from "../errors.js";
import { show } from "../wording.js";

type Arrow = "->" | "<-" | "<->";
type Mark = "{" | "}" | "[" | "]" | "=" | ";" | ",";

export interface Token {
  readonly kind: "word" | "quoted" | "end" | Arrow | Mark;
  readonly text: string;
  readonly line: number;
}

const ARROWS = new Map<string, Arrow>([
  ["->", "->"],
  ["-->", "->"],
  ["→", "->"],
  ["<-", "<-"],
  ["<--", "<-"],
  ["←", "<-"],
  ["<->", "<->"],
  ["<-->", "<->"],
  ["↔", "<->"],
]);
const CLOSING_QUOTES = new Map(['""', "''", "``", "“”", "‘’"].map((pair) => [pair[0], pair[1]]));
const MARKS = "{}[]=;,";
// \s includes the byte-order mark and the no-break space.
const BLANK = /[\s\u200b]+|(?:#|\/\/)[^\r\n]*|\/\*.*?\*\//sy;
const EDGE = /[<@]-+[>@]?|-+[>@]|--+|[→←↔]/y;
const WORD = /[\p{L}\p{M}\p{N}_.$%+-][\p{L}\p{M}\p{N}_.$%+'’/?&-]{0,1000}/uy;
const JOINT = /"\s*\+\s*"|\\\r?\n/y;
const LINE_BREAK = /\r\n?|\n/g;

export function syntaxError(line: number, problem: string): FairError {
  return new FairError("graph-syntax", `Line ${line} of the graph: ${problem}`);
}

function matchAt(pattern: RegExp, text: string, at: number): string {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0] ?? "";
}

/** A hyphen belongs to a name, as in hours-per-week, unless it starts an edge. */
function wordAt(text: string, at: number): string {
  const word = matchAt(WORD, text, at);
  const stop = `${word}${text[at + word.length] ?? ""}`.search(/--|-[>@]|\/\//);
  return stop < 0 ? word : word.slice(0, stop);
}

/**
 * Reads a quoted name. A backslash escapes the quote or another backslash, and is otherwise itself. In DOT it also
 * continues a line, and + joins two quoted parts.
 */
function quotedAt(text: string, start: number, line: number): { name: string; length: number } {
  const closing = CLOSING_QUOTES.get(text[start]);
  let name = "";
  for (let at = start + 1; at < text.length; at++) {
    const gap = closing === '"' ? matchAt(JOINT, text, at) : "";
    if (gap) {
      at += gap.length - 1;
      continue;
    }
    if (text[at] === closing) return { name, length: at + 1 - start };
    if (text[at] === "\\" && (text[at + 1] === closing || text[at + 1] === "\\")) at++;
    name += text[at];
  }
  throw syntaxError(line, `the quote ${text[start]} is never closed.`);
}

function strayCharacter(text: string, at: number, line: number): FairError {
  if (text.startsWith("/*", at)) return syntaxError(line, "the comment /* is never closed.");
  const character = String.fromCodePoint(text.codePointAt(at) as number);
  const remedy =
    character === "\0" || character === "\ufffd"
      ? "Save the file as UTF-8."
      : "Edges are written ->, <- or <->, and a name with other signs in it goes in double quotes.";
  return syntaxError(line, `unexpected ${show(character)}. ${remedy}`);
}

/** Splits DAGitty or DOT text into tokens, and then gives "end" for ever. */
export function* tokenize(text: string): Generator<Token, never> {
  let at = 0;
  let line = 1;
  const pass = (length: number): void => {
    line += text.slice(at, at + length).match(LINE_BREAK)?.length ?? 0;
    at += length;
  };
  while (at < text.length) {
    const blank = matchAt(BLANK, text, at);
    const edge = matchAt(EDGE, text, at);
    if (blank) pass(blank.length);
    else if (edge) {
      const kind = ARROWS.get(edge);
      if (!kind) throw syntaxError(line, `the edge ${show(edge)} has no settled direction. Use ->, <- or <->.`);
      yield { kind, text: edge, line };
      at += edge.length;
    } else if (MARKS.includes(text[at])) yield { kind: text[at] as Mark, text: text[at++], line };
    else if (CLOSING_QUOTES.has(text[at])) {
      const { name, length } = quotedAt(text, at, line);
      yield { kind: "quoted", text: name, line };
      pass(length);
    } else {
      const word = wordAt(text, at);
      if (!/[^-]/.test(word)) throw strayCharacter(text, at, line);
      yield { kind: "word", text: word, line };
      at += word.length;
    }
  }
  for (;;) yield { kind: "end", text: "", line };
}
