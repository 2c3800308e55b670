// What may still make groups differ in an adapted variable. A twin's value is a function of these inputs and of
// ranks that are alike in all groups, so with the inputs held equal no difference should be left.
import { type Graph, isSeparated, type WalkStep } from "@fair/graph";
import type { Variable } from "./independence/sample.js";

/** A variable to hold equal, with its adapted or its observed values. */
export interface AllowedCause {
  readonly name: string;
  readonly asAdapted: boolean;
}

/** Adapted variables that are jointly alike in all groups, once the causes are held equal. */
export interface Block {
  readonly steps: readonly WalkStep[];
  readonly causes: readonly AllowedCause[];
}

export type Reader = (name: string) => Variable;

export function readCause({ name, asAdapted }: AllowedCause, observed: Reader, adapted: Reader): Variable {
  return (asAdapted ? adapted : observed)(name);
}

/** The baseline has no rows in which a variable's two readings differ, so both cannot be held equal. */
function readsOneWay(causes: readonly AllowedCause[]): boolean {
  return new Set(causes.map(({ name }) => name)).size === causes.length;
}

export class AllowedCauses {
  private readonly steps: ReadonlyMap<string, WalkStep>;
  private readonly descendants: ReadonlySet<string>;

  constructor(
    private readonly graph: Graph,
    private readonly attributes: readonly string[],
    steps: readonly WalkStep[],
  ) {
    this.steps = new Map(steps.map((step) => [step.variable, step]));
    this.descendants = new Set(graph.descendants(attributes));
  }

  /** Whether a step looks its value up in the person's own group, which allows any difference at all. */
  keepsOwnGroup(step: WalkStep): boolean {
    return this.attributes.some((attribute) => step.observed.includes(attribute));
  }

  /** Looks through adapted inputs to their own, so that a difference passed down a chain counts at its end too. */
  of(step: WalkStep): AllowedCause[] {
    const causes = this.behind([step]);
    return readsOneWay(causes) ? causes : this.inputsOf(step);
  }

  /** Leaves out the causes that the graph says are alike in all groups. */
  differingInGroups(causes: readonly AllowedCause[]): readonly AllowedCause[] {
    const areAlike = (some: readonly AllowedCause[], given: readonly AllowedCause[]): boolean =>
      isSeparated(
        this.graph,
        some.map(({ name }) => name),
        this.attributes,
        given.map(({ name }) => name),
      );
    const differing = causes.filter((cause) => !areAlike([cause], []));
    const rest = causes.filter((cause) => !differing.includes(cause));
    return rest.length === 0 || areAlike(rest, differing) ? differing : causes;
  }

  /** The steps that can be checked, in as few blocks as their causes allow. Most graphs need one. */
  blocks(): Block[] {
    const blocks: Block[] = [];
    let pending = [...this.steps.values()].filter((step) => !this.keepsOwnGroup(step));
    while (pending.length > 0) {
      const block = this.lastBlock(pending);
      blocks.unshift(block);
      pending = pending.filter((step) => !block.steps.includes(step));
    }
    return blocks;
  }

  /** Drops the steps whose ranks the others' causes reveal. The last is never one of them. */
  private lastBlock(steps: readonly WalkStep[]): Block {
    const causes = this.behind(steps);
    const revealed = this.revealedBy(causes);
    const kept = steps.filter(({ variable }, i) => i === steps.length - 1 || !revealed.has(variable));
    if (kept.length < steps.length) return this.lastBlock(kept);
    return readsOneWay(causes)
      ? { steps, causes }
      : { steps: steps.slice(-1), causes: this.of(steps[steps.length - 1]) };
  }

  private behind(steps: readonly WalkStep[]): AllowedCause[] {
    const opaque = new Set<string>();
    for (;;) {
      const { causes, passed } = this.trace(steps, opaque);
      const revealed = this.revealedBy(causes);
      const clashes = passed.filter((name) => revealed.has(name));
      if (clashes.length === 0) return causes;
      for (const name of clashes) opaque.add(name);
    }
  }

  /** What a step itself is looked up at. */
  inputsOf({ given, observed }: WalkStep): AllowedCause[] {
    return given.map((name) => ({ name, asAdapted: this.steps.has(name) && !observed.includes(name) }));
  }

  private trace(steps: readonly WalkStep[], opaque: ReadonlySet<string>): { causes: AllowedCause[]; passed: string[] } {
    const causes = new Map<string, AllowedCause>();
    const passed = new Set(steps);
    for (const next of passed) {
      for (const input of this.inputsOf(next)) {
        const source = input.asAdapted && !opaque.has(input.name) && this.steps.get(input.name);
        if (source && !this.keepsOwnGroup(source)) passed.add(source);
        else causes.set(`${input.name} ${input.asAdapted}`, input);
      }
    }
    return {
      causes: [...causes.keys()].sort().map((key) => causes.get(key) as AllowedCause),
      passed: [...passed].slice(steps.length).map(({ variable }) => variable),
    };
  }

  /** The variables whose ranks the causes may say something about. Holding the causes equal would skew those ranks. */
  private revealedBy(causes: readonly AllowedCause[]): Set<string> {
    // Any other cause comes before everything that moves.
    const revealed = new Set(
      causes.map(({ name }) => name).filter((name) => this.descendants.has(name) || this.steps.has(name)),
    );
    for (const name of revealed) {
      const given = this.steps.get(name)?.given ?? [];
      for (const source of [...this.graph.parents(name), ...this.graph.siblings(name), ...given]) revealed.add(source);
    }
    return revealed;
  }
}
