import type { RunOptions, Saved, Warning } from "@fair/core";
import type { MechanismData } from "../mechanism/mechanism.js";
import { hasTies } from "../mechanism/support.js";
import type { Routes } from "../refit.js";
import { createWalkModel, type ModelKind } from "../saved/model-file.js";
import type { TwinModel } from "../twin-model.js";
import type { Walk } from "../walk.js";
import { type Diagnostics, diagnose } from "./diagnostics.js";
import { type MovedRows, type People, type Twins, twinsOf } from "./people.js";

/** A fitted walk, and what it did to the rows that it was fitted on. */
export interface Fit extends Diagnostics {
  /** The twins of the training rows, from out-of-sample ranks. */
  readonly training: Twins;
  readonly test?: Twins;
  readonly drawSeed: number;
  /** The form that each variable's learner gave it, where the learner says. */
  readonly forms: ReadonlyMap<string, string | undefined>;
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
  /** Uses this fit's mechanisms wherever they serve, so that a route equal to the walk gives this fit's twins. */
  trace(routes: Routes, run: RunOptions): Promise<Trace>;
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

export function describeFit({ outline, walk, training, test, warnings }: FitParts): Fit {
  const { layout, mechanisms, drawSeed } = outline;
  const drawn = mechanisms.filter(({ support }) => hasTies(support)).map(({ variable }) => variable);
  return {
    ...diagnose(layout, test ? [training, test] : [training], { drawn, warnings }),
    training: twinsOf(layout, training, true),
    test: test && twinsOf(layout, test, false),
    drawSeed,
    forms: new Map(mechanisms.map(({ variable, form }) => [variable, form])),
    model: walk && ((kind, summary) => createWalkModel(walk, kind, summary)),
  };
}
