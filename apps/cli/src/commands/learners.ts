import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { FairError, isFairError } from "@fair/core";
import { quote, quoteList, suggest } from "@fair/core/internal";
import type { AnyQuantileLearner } from "@fair/quantile";
import { builtInFactory, builtInNames, isLearner, type LearnerFactory } from "@fair/quantile/internal";
import type { Settings } from "../options/flags.js";
import { expand, isModulePath, type LearnerChoice } from "../options/learner-choice.js";

async function importDefault(path: string): Promise<unknown> {
  const named = `the learner module ${JSON.stringify(path)}`;
  const url = pathToFileURL(resolve(path)).href;
  const loaded = await import(url).catch((error) => {
    const isAbsent = error?.code === "ERR_MODULE_NOT_FOUND" && error.url === url;
    throw new FairError("invalid-module", `Cannot load ${named}: ${isAbsent ? "there is no such file." : error}`);
  });
  if (loaded.default !== undefined) return loaded.default;
  throw new FairError("invalid-module", `There is no default export in ${named}. Add "export default".`);
}

function factoryOf(exported: unknown, path: string): LearnerFactory {
  return (options = {}) => {
    const refuse = (problem: string): FairError =>
      new FairError("invalid-learner", `The default export of ${JSON.stringify(path)} ${problem}`);
    if (typeof exported !== "function" && Object.keys(options).length > 0) {
      throw refuse("takes no options. Export a function from options to a learner.");
    }
    let learner: AnyQuantileLearner;
    try {
      learner = typeof exported === "function" ? exported(options) : exported;
    } catch (error) {
      throw isFairError(error) ? error : refuse(`failed: ${error}`);
    }
    if (isLearner(learner)) return learner;
    throw refuse("must be a learner (an object with a name and a fit method), or a function that returns one.");
  };
}

export async function findLearner(name: string): Promise<LearnerFactory> {
  if (isModulePath(name)) return factoryOf(await importDefault(name), name);
  const found = await builtInFactory(name === "neighbours" ? "neighbors" : name);
  if (found) return found;
  const known = builtInNames();
  const hint = suggest(name, known) || ` Choose from ${quoteList(known)}, or give a module's path, such as ./mine.mjs.`;
  throw new FairError("unknown-learner", `There is no learner ${quote(name)}.${hint}`);
}

export async function createLearner(choice: LearnerChoice, more?: object): Promise<AnyQuantileLearner> {
  const { name, options } = expand(choice);
  return (await findLearner(name))({ ...options, ...more });
}

/** The learners that the settings choose, as the libraries take them. */
export async function chosenLearners({ learner, learnerOptions, learners }: Settings): Promise<{
  learner?: AnyQuantileLearner;
  learners?: Record<string, AnyQuantileLearner>;
}> {
  const perVariable = Object.entries(learners ?? {}).map(async ([name, choice]) => [name, await createLearner(choice)]);
  return {
    learners: learners && Object.fromEntries(await Promise.all(perVariable)),
    learner:
      (learner ?? learnerOptions) === undefined ? undefined : await createLearner(learner ?? "forest", learnerOptions),
  };
}
