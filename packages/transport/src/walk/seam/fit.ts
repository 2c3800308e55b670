import type { RunOptions, Saved, Table, Warning } from "@fair/core";
import type { AnyQuantileLearner } from "@fair/quantile";
import { builtInNames } from "@fair/quantile/internal";
import { describeRules } from "../../rules/rule-book.js";
import { drawnVariables } from "../draws.js";
import type { MechanismData } from "../mechanism/mechanism.js";
import { restingGroup } from "../records/records.js";
import type { Routes } from "../refit.js";
import { createWalkModel, type ModelKind } from "../saved/model-file.js";
import type { Walk } from "../turn.js";
import type { TwinModel } from "../twin-model.js";
import type { Bound } from "../values/bounds.js";
import { type Diagnostics, diagnose } from "./diagnostics.js";
import { type MovedRows, type People, type Twins, twinsOf } from "./people.js";

/** What fitting found out about one variable. */
export interface Findings {
  /** The form that the learner gave it, where the learner says. */
  readonly form?: string;
  /** The options that a built-in learner was given, if any. Files before format 3 do not record them. */
  readonly learnerOptions?: Readonly<Record<string, Saved>>;
  /** The parents that determine it in the training rows, for everyone or at some of their values. Twins follow them. */
  readonly follows?: readonly string[];
  /** The bounds in its causes that nearly all training rows keep, in the syntax of rules. Their twins keep them too. */
  readonly keeps?: readonly string[];
  /** The parent whose value many people have exactly, or at a fixed distance, as when a bill is paid in full. */
  readonly spikeAt?: string;
}

/** A fitted walk, and what it did to the rows that it was fitted on. */
export interface Fit extends Diagnostics {
  /** The twins of the training rows, from out-of-sample ranks. */
  readonly training: Twins;
  readonly test?: Twins;
  readonly drawSeed: number;
  readonly findings: ReadonlyMap<string, Findings>;
  /** The summary's entries for rules and derived columns. */
  readonly rules: ReturnType<typeof describeRules>;
  /** The model for new rows, which saves the summary with itself. A refit has one only if asked to keep it. */
  readonly model?: <Summary extends Saved>(
    kind: ModelKind,
    summary: Summary,
  ) => TwinModel & { readonly summary: Summary };
}

/** Some people's outcomes on each of several routes. */
export interface Trace {
  readonly people: People;
  readonly outcomes: readonly Float64Array[];
}

/** A fit on all rows. */
export interface WholeFit extends Fit {
  readonly model: NonNullable<Fit["model"]>;
  /** The twins of new rows, as the model gives them. The rows must have any column of weights. Bad rows throw at once. */
  move(table: Table): Promise<Twins>;
  /** Uses this fit's mechanisms wherever they serve, so that a route equal to the walk gives this fit's twins. */
  trace(routes: Routes, run: RunOptions): Promise<Trace>;
  /** The same mechanisms, walked with this correlation, from 0 to 1, between a person's ranks and their twin's. */
  loosen(rankCorrelation: number): Promise<Pick<WholeFit, "training" | "trace">>;
}

interface FitParts {
  /** What the walk does to each variable. The learners' models may have stayed on a worker. */
  readonly outline: Walk<MechanismData>;
  readonly walk?: Walk;
  readonly training: MovedRows;
  /** Test rows that helped to fit. */
  readonly test?: MovedRows;
  readonly warnings: readonly Warning[];
}

/** A plug-in's options may hold paths or secrets, and a file must not steer its code. */
function optionsOf(learner: AnyQuantileLearner | undefined): Findings["learnerOptions"] {
  const given = learner && builtInNames().includes(learner.name) ? (learner.module?.options ?? {}) : {};
  const entries = Object.entries(given).filter(([, value]) => value !== undefined);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

const written = (name: string): string => (/^\p{L}[\p{L}\p{N}_.]*$/u.test(name) ? name : `\`${name}\``);

function boundText(variable: string, bound: Bound, target: number | undefined): string {
  const [{ parent, slope, side }, offset] = [bound, bound.offsets?.[target as number] ?? bound.offset];
  const [own, cause, sign] = [written(variable), written(parent), side > 0 ? "<=" : ">="];
  if (slope === -1) return `${own} + ${cause} ${sign} ${offset}`;
  if (slope !== 1) return `${own} ${sign} ${slope} * ${cause}`;
  return `${own} ${sign} ${cause}${offset === 0 ? "" : ` ${offset < 0 ? "-" : "+"} ${Math.abs(offset)}`}`;
}

function findingsOf(
  { variable, form, dependence, bounds, anchor }: MechanismData,
  target: number | undefined,
  learner?: AnyQuantileLearner,
): Findings {
  const learnerOptions = optionsOf(learner);
  return {
    ...(learnerOptions && { learnerOptions }),
    ...(form !== undefined && { form }),
    ...(dependence && { follows: dependence.lookups.map(({ parent }) => parent) }),
    ...(bounds && { keeps: bounds.map((bound) => boundText(variable, bound, target)) }),
    ...(anchor && { spikeAt: anchor.parent }),
  };
}

export function describeFit({ outline, walk, training, test, warnings }: FitParts): Fit {
  const { layout, mechanisms, drawSeed } = outline;
  const twins = twinsOf(outline, training, true);
  const testTwins = test && twinsOf(outline, test, false);
  const drawn = layout.counts === undefined ? drawnVariables(layout, mechanisms) : [];
  return {
    ...diagnose(layout, testTwins ? [twins, testTwins] : [twins], { drawn, warnings }),
    training: twins,
    test: testTwins,
    drawSeed,
    findings: new Map(
      mechanisms.map((mechanism, i) => [
        mechanism.variable,
        findingsOf(mechanism, restingGroup(layout), walk?.mechanisms[i].learner),
      ]),
    ),
    rules: describeRules(layout),
    model: walk && ((kind, summary) => createWalkModel(walk, kind, summary)),
  };
}
