// The grammar that DAGitty and DOT share: chains of names and {groups} joined by arrows, with [attributes].
import { readName } from "../arguments.js";
import { checkLimit } from "../limits.js";
import { show } from "../wording.js";
import { syntaxError, type Token, tokenize } from "./tokens.js";

/** What a text declares, before hidden variables are taken out. */
export interface Declared {
  readonly nodes: Set<string>;
  readonly latent: Set<string>;
  readonly directed: [string, string][];
  readonly bidirected: [string, string][];
}

interface Link {
  readonly left: ReadonlySet<string>;
  readonly arrow: string;
  readonly right: ReadonlySet<string>;
}

const LATENT = ["latent", "unobserved", "l", "u"];
const HEADERS = ["dag", "digraph"];
const OTHER_HEADERS = ["graph", "pdag", "mag", "pag", "cpdag"];
const DOT_DEFAULTS = ["graph", "node", "edge"];

const isName = ({ kind }: Token): boolean => kind === "word" || kind === "quoted";
const isArrow = ({ kind }: Token): boolean => kind === "->" || kind === "<-" || kind === "<->";
const keyword = ({ kind, text }: Token): string => (kind === "word" ? text.toLowerCase() : "");

class StatementReader {
  readonly declared: Declared = { nodes: new Set(), latent: new Set(), directed: [], bidirected: [] };
  private readonly tokens: Generator<Token, never>;
  private readonly ahead: Token[] = [];
  private last: Token = { kind: "end", text: "", line: 0 };
  private header = "";

  constructor(text: string) {
    this.tokens = tokenize(text);
  }

  readGraph(): Declared {
    this.readHeader();
    if (this.header) this.readGroup(0);
    else this.readStatements("end", 0);
    while (this.peek().kind === ";") this.take();
    if (this.peek().kind !== "end") this.refuse("nothing after the graph's closing brace");
    return this.declared;
  }

  private peek(offset: number = 0): Token {
    while (this.ahead.length <= offset) this.ahead.push(this.tokens.next().value);
    return this.ahead[offset];
  }

  private take(): Token {
    this.last = this.peek();
    this.ahead.shift();
    return this.last;
  }

  private refuse(expected: string): never {
    const { kind, text, line } = this.peek();
    if (kind === "end") throw syntaxError(this.last.line, `expected ${expected}, but the text ends.`);
    throw syntaxError(line, `expected ${expected}, but found ${show(text)}.`);
  }

  private takeName(expected: string): string {
    return isName(this.peek()) ? this.take().text : this.refuse(expected);
  }

  private readHeader(): void {
    const start = keyword(this.peek()) === "strict" ? 1 : 0;
    const word = keyword(this.peek(start));
    const brace = start + (isName(this.peek(start + 1)) ? 2 : 1);
    if (this.peek(brace).kind !== "{") return;
    if (OTHER_HEADERS.includes(word)) {
      throw syntaxError(this.peek().line, `a ${show(word)} does not settle what causes what. Write a "dag".`);
    }
    if (!HEADERS.includes(word)) return;
    this.header = word;
    this.ahead.splice(0, brace);
  }

  private readGroup(depth: number): Set<string> {
    checkLimit("levels of nested braces", depth);
    const { line } = this.take();
    const members = this.readStatements("}", depth);
    if (this.take().kind === "end") throw syntaxError(line, "the brace { is never closed.");
    return members;
  }

  private readStatements(closing: "}" | "end", depth: number): Set<string> {
    const members = new Set<string>();
    let hadEdges: boolean | undefined;
    while (this.peek().kind !== closing && this.peek().kind !== "end") {
      const before = this.last;
      const first = this.peek();
      if (first.kind === ";" || first.kind === ",") {
        this.take();
        continue;
      }
      // DAGitty lets a space end a statement. In text without its header, a name with a space is likelier.
      if (closing === "end" && isName(before) && isName(first) && before.line === first.line) {
        const name = show(`${before.text} ${first.text}`);
        throw syntaxError(first.line, `is ${name} one name or two? Put it in quotes, or put ; between them.`);
      }
      const hasEdges = this.readStatement(members, depth);
      if (before.kind === "," && hadEdges === !hasEdges) {
        throw syntaxError(before.line, "a comma beside an edge is ambiguous. Write {a b} -> c, or separate with ;.");
      }
      hadEdges = hasEdges;
    }
    return members;
  }

  /** Adds the statement's variables to `members`, and tells whether it had edges. */
  private readStatement(members: Set<string>, depth: number): boolean {
    if (this.skipSetting()) return false;
    const { line } = this.peek();
    const links: Link[] = [];
    const first = this.readOperand(members, depth);
    while (isArrow(this.peek())) {
      checkLimit("edges", links.length);
      const arrow = this.take().kind;
      links.push({ left: links.at(-1)?.right ?? first, arrow, right: this.readOperand(members, depth) });
    }
    const attributes = this.readAttributes(line);
    if (links.length === 0) this.markVariables(first, attributes, line);
    for (const link of links) this.addEdges(link, attributes.get("dir"));
    return links.length > 0;
  }

  /** Passes over what only says how to draw: bb="0,0,1,1", node [shape=box], and a subgraph's title. */
  private skipSetting(): boolean {
    const first = this.peek();
    const isDot = this.header === "digraph";
    if (isName(first) && this.peek(1).kind === "=") {
      if (!this.header && first.text !== "bb") return false;
      this.take();
      this.take();
      this.takeName("a value after =");
    } else if (isDot && DOT_DEFAULTS.includes(keyword(first)) && this.peek(1).kind === "[") {
      this.take();
      if (this.readAttributes(first.line).has("dir")) throw syntaxError(first.line, "set dir on each edge instead.");
    } else if (isDot && keyword(first) === "subgraph") {
      this.take();
      if (isName(this.peek())) this.take();
    } else return false;
    return true;
  }

  private readOperand(members: Set<string>, depth: number): Set<string> {
    const names = this.peek().kind === "{" ? this.readGroup(depth + 1) : new Set([readName(this.takeName("a name"))]);
    for (const name of names) {
      members.add(name);
      this.declared.nodes.add(name);
    }
    checkLimit("variables", this.declared.nodes.size);
    return names;
  }

  private readAttributes(line: number): Map<string, string> {
    const attributes = new Map<string, string>();
    while (this.peek().kind === "[") {
      for (this.take(); this.peek().kind !== "]"; ) {
        const key = this.takeName("an attribute or ]").toLowerCase();
        const hasValue = this.peek().kind === "=" && this.take();
        attributes.set(key, hasValue ? this.takeName("a value after =").toLowerCase() : "");
        if (this.peek().kind === "," || this.peek().kind === ";") this.take();
      }
      this.take();
    }
    if (attributes.get("dir") === "none") throw syntaxError(line, "an edge with dir=none has no settled direction.");
    return attributes;
  }

  private markVariables(names: ReadonlySet<string>, attributes: Map<string, string>, line: number): void {
    if (attributes.has("selected") || attributes.has("s")) {
      throw syntaxError(line, "a [selected] variable is not supported. Remove it, and correct selection by weights.");
    }
    const isLatent = LATENT.some((key) => !["false", "0", undefined].includes(attributes.get(key)));
    if (isLatent) for (const name of names) this.declared.latent.add(name);
  }

  private addEdges({ left, arrow, right }: Link, dir: string | undefined): void {
    const { directed, bidirected } = this.declared;
    checkLimit("edges", directed.length + bidirected.length + left.size * right.size);
    const edges = arrow === "<->" || dir === "both" ? bidirected : directed;
    const [causes, effects] = (arrow === "<-") === (dir === "back") ? [left, right] : [right, left];
    for (const cause of causes) {
      // {a b c} <-> {a b c} is the short way to confound them all.
      for (const effect of effects) {
        if (edges === directed || cause !== effect || left.size * right.size === 1) edges.push([cause, effect]);
      }
    }
  }
}

export function readDeclarations(text: string): Declared {
  return new StatementReader(text).readGraph();
}
