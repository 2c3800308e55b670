import { FairError } from "./errors.js";
import { checkLimit } from "./limits.js";
import { offer, show } from "./wording.js";

/** One variable's name, or several. */
export type Names = string | readonly string[];

/** Refuses anything but an object whose keys are all known. */
export function checkKeys(owner: string, options: unknown, known: readonly string[]): void {
  if (typeof options !== "object" || options === null || Array.isArray(options)) {
    throw new FairError("invalid-option", `${owner} takes an object, but got ${show(options)}.`);
  }
  const stray = Object.keys(options).find((key) => !known.includes(key));
  if (stray === undefined) return;
  throw new FairError("unknown-option", `${owner} has no option ${show(stray)}. ${offer(stray, known)}`);
}

export function readList(what: string, value: unknown): readonly unknown[] {
  if (Array.isArray(value)) return value;
  throw new FairError("invalid-graph", `${what} must be a list, but got ${show(value)}.`);
}

export function readName(value: unknown): string {
  if (typeof value !== "string" || value.trim() === "") {
    throw new FairError("invalid-graph", `A variable's name must be text that is not blank, but got ${show(value)}.`);
  }
  checkLimit("characters in one name", value.length);
  return value;
}

/** Reads a list of names in which a repeat would be ambiguous. */
export function readDistinctNames(what: string, value: unknown): string[] {
  const list = readList(what, value);
  checkLimit("variables", list.length);
  const names = new Set<string>();
  for (const entry of list) {
    const name = readName(entry);
    if (names.has(name)) {
      throw new FairError("invalid-graph", `${what} must name ${show(name)} only once.`, { column: name });
    }
    names.add(name);
  }
  return [...names];
}

/** Reads tiers, each a name or a list of names. Those without a member are left out. */
export function readTiers(value: unknown): string[][] {
  const tiers = readList("The tiers", value).map((tier): unknown[] => (Array.isArray(tier) ? tier : [tier]));
  readDistinctNames("The tiers", tiers.flat());
  return tiers.filter((tier) => tier.length > 0) as string[][];
}

export function unknownVariable(name: string, nodes: readonly string[], role?: string): FairError {
  const message = `The graph has no variable ${show(name)}${role ? ` (${role})` : ""}. ${offer(name, nodes)}`;
  return new FairError("unknown-variable", message, { column: name });
}

/** Reads one name or several, all of which `graph` must have. `role` says what they were given as. */
export function readVariables(
  graph: { readonly nodes: readonly string[]; has(name: string): boolean },
  names: unknown,
  role: string,
): Set<string> {
  const variables = new Set<string>();
  for (const name of Array.isArray(names) ? names : [names]) {
    if (typeof name !== "string") {
      throw new FairError("invalid-option", `Expected a name or a list of names (${role}), but got ${show(name)}.`);
    }
    if (!graph.has(name)) throw unknownVariable(name, graph.nodes, role);
    variables.add(name);
  }
  return variables;
}
