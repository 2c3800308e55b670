// DAGitty's first format: a line for each variable, a blank line, and then their effects, as lists or a matrix.
import { readName } from "../arguments.js";
import { checkLimit } from "../limits.js";
import { show } from "../wording.js";
import { type Declared, type Described, type Edge, interpret } from "./attributes.js";
import { syntaxError } from "./tokens.js";

/** A name, its role as a letter or 1 for none, and a position. */
const VARIABLE = /^(\S+)[ \t]+([EOAU01]+)(?:[ \t]+@([-+\d.e]+,[-+\d.e]+))?$/;
const ROLES = new Map(Object.entries({ E: "exposure", O: "outcome", A: "adjusted", U: "latent" }));

const linesOf = (text: string): string[] => text.split(/\r\n?|\n/).map((line) => line.trim());

/** Its names are percent-encoded, so it has no arrows or braces. */
export function isOlderDagitty(text: string): boolean {
  const [first] = linesOf(text.trimStart().slice(0, 4000));
  return VARIABLE.test(first) && !/[<>{→←↔]/.test(text);
}

function nameOf(word: string, line: number): string {
  try {
    return readName(decodeURIComponent(word));
  } catch (error) {
    if (error instanceof URIError) throw syntaxError(line, `${show(word)} is not a name. Write a % in it as %25.`);
    throw error;
  }
}

interface Line {
  readonly line: number;
  readonly words: readonly string[];
}

function readVariable({ line, words }: Line): [name: string, Described] {
  const [, word, roles, position] = VARIABLE.exec(words.join(" ")) ?? [];
  if (!word) throw syntaxError(line, 'expected a variable, as in "pay O @1,2", or a blank line before the edges.');
  const attributes = new Map([...roles].flatMap((role) => (ROLES.has(role) ? [[ROLES.get(role) as string, ""]] : [])));
  return [nameOf(word, line), { line, attributes: position ? attributes.set("pos", position) : attributes }];
}

/** For each line, a cause and then its effects. In a matrix, the row is the cause. */
function readEffects(lines: readonly Line[], names: readonly string[]): string[][] {
  const isRow = ({ words }: Line): boolean =>
    words.length === names.length && words.every((word) => /^[01]$/.test(word));
  if (lines.length === names.length && lines.every(isRow)) {
    return lines.map(({ words }, row) => [names[row], ...names.filter((_, column) => words[column] === "1")]);
  }
  // A word that starts with @ is the bend of the edge before it.
  return lines.map(({ line, words }) => words.flatMap((word) => (word.startsWith("@") ? [] : nameOf(word, line))));
}

export function readOlderDagitty(text: string): Declared {
  const lines = linesOf(text).flatMap((content, index) =>
    content ? { line: index + 1, words: content.split(/\s+/) } : [],
  );
  const gap = lines.findIndex(({ line }, index) => line !== lines[0].line + index);
  const [above, below] = gap < 0 ? [lines, []] : [lines.slice(0, gap), lines.slice(gap)];
  checkLimit("variables", above.length);
  const nodes = new Map(above.map(readVariable));
  const edges: Edge[] = [];
  for (const [index, names] of readEffects(below, [...nodes.keys()]).entries()) {
    const { line } = below[index];
    const unknown = names.find((name) => !nodes.has(name));
    if (unknown !== undefined)
      throw syntaxError(line, `${show(unknown)} is not among the variables above the blank line.`);
    checkLimit("edges", edges.length + names.length);
    for (const right of names.slice(1)) edges.push({ left: names[0], arrow: "->", right, line, attributes: new Map() });
  }
  return interpret(nodes, edges, false);
}
