// The grammar that DAGitty and DOT share: chains of names and {groups} joined by arrows, with [attributes].
import { readName } from "../arguments.js";
import { checkLimit } from "../limits.js";
import { show } from "../wording.js";
import { type Attributes, type Declared, type Described, type Edge, interpret, MEANINGFUL } from "./attributes.js";
import { syntaxError, type Token, tokenize } from "./tokens.js";

interface Link {
  readonly left: ReadonlySet<string>;
  readonly arrow: string;
  readonly right: ReadonlySet<string>;
}

/** What `node [...]` and `edge [...]` have set, until the braces around them close. */
type Defaults = Record<string, Attributes | undefined>;

const NONE: Attributes = new Map();
const HEADERS = ["dag", "digraph"];
const OTHER_HEADERS = ["graph", "pdag", "mag", "pag", "cpdag"];
const DOT_DEFAULTS = ["graph", "node", "edge"];

const isName = ({ kind }: Token): boolean => kind === "word" || kind === "quoted";
const isArrow = ({ kind }: Token): boolean => kind === "->" || kind === "<-" || kind === "<->";
const keyword = ({ kind, text }: Token): string => (kind === "word" ? text.toLowerCase() : "");

const merged = (earlier: Attributes | undefined, later: Attributes): Attributes =>
  later.size === 0 && earlier ? earlier : new Map([...(earlier ?? []), ...later]);

class StatementReader {
  private readonly nodes = new Map<string, Described>();
  private readonly edges = new Map<string | number, Edge>();
  private readonly subgraphs = new Map<string, Set<string>>();
  private defaults: Defaults = {};
  private isStrict = false;
  private edgeCount = 0;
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
    return interpret(this.nodes, this.edges.values(), this.header === "digraph");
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
    this.isStrict = start === 1 && word === "digraph";
    this.ahead.splice(0, brace);
  }

  private readGroup(depth: number): Set<string> {
    checkLimit("levels of nested braces", depth);
    const { line } = this.take();
    const outer = this.defaults;
    const members = this.readStatements("}", depth);
    this.defaults = outer;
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
    if (this.readSetting()) return false;
    const { line } = this.peek();
    const links: Link[] = [];
    const first = this.readOperand(members, depth);
    while (isArrow(this.peek())) {
      checkLimit("edges", links.length);
      const arrow = this.take().kind;
      links.push({ left: links.at(-1)?.right ?? first, arrow, right: this.readOperand(members, depth) });
    }
    const attributes = this.readAttributes();
    if (links.length === 0 && attributes.size > 0) {
      for (const name of first) {
        this.nodes.set(name, { attributes: merged(this.nodes.get(name)?.attributes, attributes), line });
      }
    }
    for (const link of links) this.addEdges(link, attributes, line);
    return links.length > 0;
  }

  /** Passes over settings such as bb="0,0,1,1", and keeps defaults such as edge [dir=back]. */
  private readSetting(): boolean {
    const first = this.peek();
    const isDot = this.header === "digraph";
    if (isName(first) && this.peek(1).kind === "=") {
      if (!this.header && first.text !== "bb") return false;
      this.take();
      this.take();
      this.takeName("a value after =");
    } else if (isDot && DOT_DEFAULTS.includes(keyword(first)) && this.peek(1).kind === "[") {
      this.take();
      const kind = keyword(first);
      this.defaults = { ...this.defaults, [kind]: merged(this.defaults[kind], this.readAttributes()) };
    } else return false;
    return true;
  }

  /** A subgraph that is opened again keeps its earlier members. */
  private readSubgraph(depth: number): Set<string> {
    this.take();
    const title = isName(this.peek()) ? this.take().text : undefined;
    if (this.peek().kind !== "{") this.refuse("{ after subgraph");
    const members = this.readGroup(depth + 1);
    if (title === undefined) return members;
    const all = this.subgraphs.get(title) ?? new Set();
    for (const name of members) all.add(name);
    this.subgraphs.set(title, all);
    return all;
  }

  private readNames(depth: number): Set<string> {
    if (this.peek().kind === "{") return this.readGroup(depth + 1);
    const opensGroup = (): boolean => this.peek(isName(this.peek(1)) ? 2 : 1).kind === "{";
    if (keyword(this.peek()) === "subgraph" && (this.header === "digraph" || opensGroup())) {
      return this.readSubgraph(depth);
    }
    return new Set([readName(this.takeName("a name"))]);
  }

  private readOperand(members: Set<string>, depth: number): Set<string> {
    const names = this.readNames(depth);
    for (const name of names) {
      members.add(name);
      if (!this.nodes.has(name)) this.nodes.set(name, { attributes: this.defaults.node ?? NONE, line: this.last.line });
    }
    checkLimit("variables", this.nodes.size);
    return names;
  }

  private readAttributes(): Attributes {
    const attributes = new Map<string, string>();
    while (this.peek().kind === "[") {
      for (this.take(); this.peek().kind !== "]"; ) {
        const key = this.takeName("an attribute or ]").toLowerCase();
        const hasValue = this.peek().kind === "=" && this.take();
        const value = hasValue ? this.takeName("a value after =") : "";
        if (MEANINGFUL.has(key)) attributes.set(key, value);
        if (this.peek().kind === "," || this.peek().kind === ";") this.take();
      }
      this.take();
    }
    return attributes;
  }

  private addEdges({ left: lefts, arrow, right: rights }: Link, stated: Attributes, line: number): void {
    this.edgeCount += lefts.size * rights.size;
    checkLimit("edges", this.edgeCount);
    const fresh = merged(this.defaults.edge, stated);
    // {a b c} <-> {a b c} is the short way to confound them all.
    const skipsLoops = lefts.size * rights.size > 1 && (arrow === "<->" || fresh.get("dir") === "both");
    for (const left of lefts) {
      for (const right of rights) {
        if (skipsLoops && left === right) continue;
        // In a strict graph, an edge that is written again is the same edge.
        const key = this.isStrict ? JSON.stringify([left, arrow, right]) : this.edges.size;
        const earlier = this.edges.get(key);
        this.edges.set(key, {
          left,
          arrow,
          right,
          line,
          attributes: earlier ? merged(earlier.attributes, stated) : fresh,
        });
      }
    }
  }
}

export function readDeclarations(text: string): Declared {
  return new StatementReader(text).readGraph();
}
