// What may still make groups differ in an adapted variable. A twin's value is a function of these inputs and of
// ranks that are alike in all groups, so with the inputs held equal no difference should be left.
import type { Graph, WalkStep } from "@fair/graph";

/** A variable to hold equal, with its adapted or its observed values. */
export interface AllowedCause {
  readonly name: string;
  readonly asAdapted: boolean;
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
    const opaque = new Set<string>();
    for (;;) {
      const { causes, passed } = this.trace(step, opaque);
      const revealed = this.revealedBy(causes);
      const clashes = passed.filter((name) => revealed.has(name));
      for (const name of clashes) opaque.add(name);
      if (clashes.length > 0) continue;
      // The baseline has no rows in which a variable's two readings differ, so both cannot be held equal.
      return new Set(causes.map(({ name }) => name)).size === causes.length ? causes : this.inputsOf(step);
    }
  }

  private inputsOf({ given, observed }: WalkStep): AllowedCause[] {
    return given.map((name) => ({ name, asAdapted: this.steps.has(name) && !observed.includes(name) }));
  }

  private trace(step: WalkStep, opaque: ReadonlySet<string>): { causes: AllowedCause[]; passed: string[] } {
    const causes = new Map<string, AllowedCause>();
    const passed = new Set([step]);
    for (const next of passed) {
      for (const input of this.inputsOf(next)) {
        const source = input.asAdapted && !opaque.has(input.name) && this.steps.get(input.name);
        if (source && !this.keepsOwnGroup(source)) passed.add(source);
        else causes.set(`${input.name} ${input.asAdapted}`, input);
      }
    }
    return {
      causes: [...causes.keys()].sort().map((key) => causes.get(key) as AllowedCause),
      passed: [...passed].slice(1).map(({ variable }) => variable),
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
