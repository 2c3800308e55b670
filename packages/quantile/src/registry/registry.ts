// The one list of built-in learners, and how any learner is found from its address.
import { FairError } from "@fair/core";
import type { AnyQuantileLearner, LearnerModule } from "../learner.js";
import { checkLearner } from "../learner-input.js";
import { linear } from "../linear/linear.js";
import { multinomial } from "../multinomial/multinomial.js";
import { neighbors } from "../neighbors/neighbors.js";
import { neuralStorage } from "../neural/storage.js";
import { forest } from "./forest.js";
import { type LearnerAddress, recordOrigin } from "./origin.js";

/** Makes a learner from its options. */
export type LearnerFactory = (options?: object) => AnyQuantileLearner;

/** Those that need an optional peer are named by their entry point, which keeps them out of bundles. */
const BUILT_IN = new Map<string, LearnerFactory | LearnerModule>([
  ["forest", forest],
  ["linear", linear],
  ["neighbors", neighbors],
  ["neural", { url: "@fair/quantile/neural", export: "neural" }],
  ["ml-random-forest", { url: "@fair/quantile/ml-random-forest", export: "mlRandomForest" }],
  ["multinomial", multinomial],
]);

async function importExport({ url, export: name = "default" }: LearnerModule): Promise<unknown> {
  return (await import(/* @vite-ignore */ /* webpackIgnore: true */ url))[name];
}

/** The names that `builtInFactory` knows. */
export function builtInNames(): string[] {
  return [...BUILT_IN.keys()];
}

/** The function that makes the built-in learner of this name, if there is one. */
export async function builtInFactory(name: string): Promise<LearnerFactory | undefined> {
  const entry = BUILT_IN.get(name);
  return typeof entry === "object" ? ((await importExport(entry)) as LearnerFactory) : entry;
}

/** The built-in learner that opens models saved under this name, if that needs no further import. */
export function builtInLoader(name: string): AnyQuantileLearner | undefined {
  const fit = (): never => {
    throw new FairError("invalid-learner", "To fit a network, use neural() from @fair/quantile/neural.");
  };
  const entry = BUILT_IN.get(name);
  if (name === "neural") return { ...neuralStorage, fit };
  return typeof entry === "function" ? entry() : undefined;
}

/** The learner at an address. */
export async function learnerAt(address: LearnerAddress): Promise<AnyQuantileLearner> {
  const found = await ("builtIn" in address ? builtInFactory(address.builtIn) : importExport(address));
  return recordOrigin(checkLearner(typeof found === "function" ? await found(address.options) : found), address);
}
