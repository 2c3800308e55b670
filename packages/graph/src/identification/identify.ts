// The complete identification algorithm (Shpitser and Pearl 2006), in Tian's form: one district at a time.
import { checkKeys, type Names, readVariables } from "../arguments.js";
import { FairError } from "../errors.js";
import { type Graph, requireGraph } from "../graph.js";
import { checkLimit } from "../limits.js";
import { requireDisjoint } from "../separation/m-separation.js";
import { growComponents } from "../structure/conditioning-sets.js";
import { reach, sorted, within } from "../structure/search.js";
import { type Estimand, formatEstimand } from "./estimand.js";
import { divide, type Fraction, freeVariables, multiply, probability, sumOver, toEstimand } from "./fractions.js";
import { districtsOf, findHedge, type Hedge, narrow } from "./hedge.js";

/** The question P(outcome | do(treatment)). */
export interface EffectQuery {
  /** The variable or variables that are set. */
  readonly treatment: Names;
  /** The variable or variables whose joint distribution is wanted. */
  readonly outcome: Names;
}

/** The effect as a formula in the observed distribution, or the proof that there is none. */
export type Identification =
  | {
      identifiable: true;
      /** The formula as a tree. Its only free variables are treatments and outcomes. */
      estimand: Estimand;
      /** The same formula as text. */
      formula: string;
    }
  | {
      identifiable: false;
      /** What blocks it. */
      hedge: Hedge;
    };

/** From the distribution of a set under intervention on all else, that of one of its C-components. */
function componentFactor(joint: Fraction, order: readonly string[], component: ReadonlySet<string>): Fraction {
  if (order.length === component.size) return joint;
  const margins = new Map<number, Fraction>();
  const firstFew = (count: number): Fraction => {
    const margin = margins.get(count) ?? sumOver(order.slice(count), joint);
    margins.set(count, margin);
    return margin;
  };
  const conditional = (index: number): Fraction =>
    index === 0 ? firstFew(1) : divide(firstFew(index + 1), firstFew(index));
  return multiply(order.flatMap((variable, index) => (component.has(variable) ? [conditional(index)] : [])));
}

function effectFormula(graph: Graph, treatments: ReadonlySet<string>, outcomes: ReadonlySet<string>): Fraction {
  const ancestors = reach(outcomes, graph.parents);
  const order = graph.topologicalOrder().filter((variable) => ancestors.has(variable));
  const inOrder = (set: ReadonlySet<string>): string[] => order.filter((variable) => set.has(variable));
  const conditionals = new Map<string, Fraction>();
  for (const [variable, { inputs }] of growComponents(graph, order)) {
    conditionals.set(variable, probability([variable], sorted([...inputs].filter((input) => input !== variable))));
  }
  const districtFactor = (district: ReadonlySet<string>): Fraction => {
    let current: ReadonlySet<string> = reach(district, within(ancestors, graph.siblings));
    let factor = multiply(inOrder(current).map((variable) => conditionals.get(variable) as Fraction));
    for (const { ancestral, component } of narrow(graph, district, current)) {
      const others = inOrder(current).filter((variable) => !ancestral.has(variable));
      factor = componentFactor(sumOver(others, factor), inOrder(ancestral), component);
      current = component;
    }
    return factor;
  };
  const districts = districtsOf(graph, treatments, outcomes);
  const mediators = districts.flatMap((district) => [...district]).filter((one) => !outcomes.has(one));
  const effect = sumOver(mediators, multiply(districts.map(districtFactor)));
  // The value does not depend on any other variable left in the formula, as in the napkin graph: average it out.
  const idle = sorted(freeVariables(effect)).filter((one) => !treatments.has(one) && !outcomes.has(one));
  return idle.length === 0 ? effect : sumOver(idle, multiply([probability(idle, []), effect]));
}

/** Decides whether P(outcome | do(treatment)) follows from the graph and the observed distribution. */
export function identify(graph: Graph, query: EffectQuery): Identification {
  requireGraph("identify", graph);
  checkKeys("identify", query, ["treatment", "outcome"]);
  checkLimit("variables for this question", graph.nodes.length);
  const [treatments, outcomes] = (["treatment", "outcome"] as const).map((role) => {
    const variables = readVariables(graph, query[role] ?? [], `the ${role}`);
    if (variables.size === 0) throw new FairError("missing-option", `identify needs the option "${role}".`);
    return variables;
  });
  requireDisjoint("The treatment and the outcome", treatments, outcomes);
  const hedge = findHedge(graph, treatments, outcomes);
  if (hedge) return { identifiable: false, hedge };
  const estimand = toEstimand(effectFormula(graph, treatments, outcomes));
  const bindings = new Map([...treatments, ...outcomes].map((variable) => [variable, 1]));
  return { identifiable: true, estimand, formula: formatEstimand(estimand, bindings) };
}
