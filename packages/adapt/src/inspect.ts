import type { ColumnSchema } from "@fair/core";
import { formatVersionOf } from "@fair/core/internal";
import type { TransportSummary } from "@fair/transport";
import { outlineModelFile } from "@fair/transport/internal";
import { readSummary } from "./model.js";
import { scoringIn } from "./score/saved.js";
import type { AdaptSummary } from "./summary.js";

/** What a model file assumes and needs, as plain data. */
export interface Inspection {
  /** The job that saved it. */
  readonly kind: "adapt" | "transport";
  /** The version of the file's format. */
  readonly formatVersion: number;
  /** The columns that new rows must have, besides the summary's `id`. */
  readonly inputs: readonly ColumnSchema[];
  /** The further columns that `adaptOutcome` needs. */
  readonly outcomeInputs: readonly ColumnSchema[];
  /** Each moved variable's learner, with the version of its saved state. */
  readonly learners: readonly { readonly variable: string; readonly name: string; readonly version: string }[];
  /** Whether `monitorDrift` can compare each variable's values with those of training. */
  readonly hasReference: boolean;
  /** Set when it has learned a fair score. */
  readonly fairScore?: {
    /** How many twins each score is the mean of. */
    readonly draws: number;
    /** The seed of their draws. */
    readonly drawSeed: number;
    /** How far they move. */
    readonly strength: number;
    /** The columns that rows must have. */
    readonly columns: readonly string[];
    /** Whether it can tell its scorer from another. */
    readonly knowsScorer: boolean;
  };
  /** The graph, roles, rules and warnings. */
  readonly summary: AdaptSummary | TransportSummary;
}

/** Reads a file that `adapt` or `transport` saved. It loads no learner, so it needs no plug-in. */
export function inspectModel(bytes: Uint8Array | ArrayBuffer): Inspection {
  const { kind, summary: saved, layout, walked, learners } = outlineModelFile(bytes);
  const { summary, reference } = kind === "adapt" ? readSummary(saved) : { summary: saved as TransportSummary };
  const isInput = ({ name }: ColumnSchema): boolean => layout.inputs.includes(name);
  const asGiven = (schema: ColumnSchema): ColumnSchema =>
    layout.bands?.some(({ name }) => name === schema.name) ? { name: schema.name, kind: "continuous" } : schema;
  const scoring = scoringIn(summary);
  return {
    kind,
    formatVersion: formatVersionOf(bytes),
    inputs: [...layout.protectedColumns.map(asGiven), ...layout.variables.filter(isInput)],
    outcomeInputs: layout.variables.filter((schema) => !isInput(schema) && walked.includes(schema.name)),
    learners,
    hasReference: reference !== undefined,
    ...(scoring && {
      fairScore: {
        ...{ draws: scoring.draws, drawSeed: scoring.drawSeed, strength: scoring.strength },
        columns: scoring.columns,
        knowsScorer: scoring.signature.length > 0,
      },
    }),
    summary,
  };
}
