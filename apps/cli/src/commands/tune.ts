import { dirname, relative, resolve, sep } from "node:path";
import { type Tuning, tune, type VariableScores } from "@fair/adapt";
import { textTable } from "@fair/core/internal";
import type { AnyQuantileLearner, Candidate } from "@fair/quantile";
import { openProduct, withRunOutputs } from "../files/outputs.js";
import { readData } from "../files/tables.js";
import type { Session } from "../options/command.js";
import type { Settings } from "../options/flags.js";
import { type CandidateChoice, expand, isModulePath, type LearnerChoice } from "../options/learner-choice.js";
import { PIPE } from "../options/values.js";
import { figure } from "../terminal/figure.js";
import { printSummary } from "../terminal/results.js";
import { jsonText } from "../terminal/terminal.js";
import { findLearner } from "./learners.js";
import { type AdaptSettings, adaptOptions, pick } from "./library-options.js";

/** How each learner was asked for, since a plug-in's own name does not say where its module is. */
type Origins = Map<AnyQuantileLearner | undefined, LearnerChoice>;

async function toCandidate(choice: CandidateChoice, origins: Origins): Promise<Candidate<AnyQuantileLearner>> {
  const { name, options: fixed, grid = {} } = typeof choice === "string" ? { name: choice } : choice;
  const create = await findLearner(name);
  const learner = (varied: Record<string, unknown>): AnyQuantileLearner => {
    const options = { ...fixed, ...varied };
    const made = create(options);
    origins.set(made, { name, options });
    return made;
  };
  return { learner, grid };
}

/** A config file's paths start from its own folder. */
function fromFolder(folder: string, choice: LearnerChoice): LearnerChoice {
  const { name, options = {} } = expand(choice);
  const found = isModulePath(name) ? `./${relative(folder, resolve(name)).replaceAll(sep, "/")}` : name;
  return Object.keys(options).length > 0 ? { name: found, options } : found;
}

function bestChoices({ learners, variables }: Tuning<AnyQuantileLearner>, origins: Origins, { out = PIPE }: Settings) {
  const choices = variables.map(({ variable, scores: [best] }): [string, LearnerChoice] => {
    const choice = origins.get(learners[variable]) ?? { name: best.learner, options: best.options };
    return [variable, fromFolder(dirname(out), choice)];
  });
  return Object.fromEntries(choices);
}

function describe(variables: readonly VariableScores[]): string[] {
  const rows = variables.flatMap(({ variable, scores }) =>
    scores.map(({ learner, options, loss, coverage, rankDistance }, place) => [
      place === 0 ? variable : "",
      [learner, ...Object.entries(options).map(([key, value]) => `${key}=${JSON.stringify(value)}`)].join(" "),
      ...[loss, coverage, rankDistance].map(figure),
    ]),
  );
  return [
    "Cross-validated fit of each variable, best first",
    ...textTable([["variable", "learner", "loss", "coverage", "rank distance"], ...rows]),
  ];
}

export async function runTune(session: Session<AdaptSettings>): Promise<void> {
  const { settings } = session;
  const options = await adaptOptions(session);
  const first = expand(settings.learner ?? "forest");
  const origins: Origins = new Map([
    [options.learner, { name: first.name, options: { ...first.options, ...settings.learnerOptions } }],
    ...Object.entries(settings.learners ?? {}).map(([name, choice]) => [options.learners?.[name], choice] as const),
  ]);
  const candidates =
    settings.candidates && (await Promise.all(settings.candidates.map((choice) => toCandidate(choice, origins))));
  await withRunOutputs(
    session,
    async (open) => {
      const out = await openProduct(session, open);
      const { table } = await readData(session, settings.data);
      const tuning = await tune(table, { ...options, ...pick(settings, "folds", "level"), candidates });
      const learners = bestChoices(tuning, origins, settings);
      await out?.write(jsonText({ learners }));
      return { ...tuning, learners };
    },
    (result) => printSummary(session, result, describe(result.variables)),
  );
}
