import type { Data, Warning } from "@fair/core";
import type { GraphDefinition } from "@fair/graph";
import type { VariableSummary } from "../distributions/populations.js";
import type { Balance, Gap, GapDecomposition } from "../gaps/results.js";
import type { Twin } from "../person/twin.js";
import type { StabilityResult } from "../stability/results.js";
import type { Provenance } from "./provenance.js";
import type { ReportSensitivity } from "./sensitivity.js";

/** What a report says of one variable. */
export interface ReportVariable extends VariableSummary {
  /** The variables that it was also ranked on, as the data link them to it and the graph does not. */
  readonly siblings?: readonly string[];
  /** The name of its learner. */
  readonly learner?: string;
  /** The parents that determine it, which its twins follow. */
  readonly follows?: readonly string[];
  /** The bounds that nearly all rows keep, and so their twins. */
  readonly keeps?: readonly string[];
  /** The rows without a value, and their share in the baseline, among the others, and among the others' twins. */
  readonly blanks?: Readonly<Record<"rows" | "baseline" | "before" | "after", number>>;
  /** The parent whose value many people have exactly. */
  readonly spikeAt?: string;
  /** The share of rows outside the baseline in which it changed. */
  readonly changed?: number;
  /** The number of rows in which it or its causes lie outside what was seen. */
  readonly outside?: number;
}

/** How well one group's twins can be told from the baseline's real members. */
interface ReportDetection {
  /** The group. */
  readonly group: string;
  /** The variables that the detector saw. */
  readonly variables: readonly string[];
  /** The AUC for the original rows. */
  readonly before: number;
  /** The AUC for the twins. */
  readonly after: number;
  /** Its 95% interval. */
  readonly interval: readonly [number, number];
  /** Whether that is beyond chance and the tolerance. */
  readonly detected: boolean;
  /** False when the rows are too few to tell. */
  readonly conclusive: boolean;
  /** The variables that give the twins away. */
  readonly giveaways: readonly string[];
}

/** The `summary` of a fit. */
export interface ReportSummary {
  /** The causal graph. */
  readonly graph: GraphDefinition;
  /** The columns that hold the groups. */
  readonly protectedAttribute: readonly string[];
  /** The cuts of each protected column that was put into bands. */
  readonly bands?: Readonly<Record<string, readonly number[]>>;
  /** The group that the others were moved to. */
  readonly baseline: string;
  /** With "barycenter" everyone moved, and `baseline` is only the group that gaps are measured from. */
  readonly target?: string;
  /** How far people moved, from 0 to 1. Default: 1. */
  readonly strength?: number;
  /** The rules that every twin obeys. */
  readonly rules?: readonly { readonly text: string }[];
  /** The formulas of the derived columns. */
  readonly derived?: readonly { readonly text: string }[];
  /** The column of how many people each row stands for. */
  readonly counts?: string;
  /** The outcome's column. */
  readonly outcome?: string;
  /** The column that identifies people. */
  readonly id?: string;
  /** The column of row weights. */
  readonly weights?: string;
  /** The edges marked fair, as [parent, child]. */
  readonly fairEdges: readonly (readonly string[])[];
  /** Whether association that the protected attribute does not cause was kept or removed. */
  readonly spurious: "keep" | "remove";
  /** How unordered categories were moved. */
  readonly categories: string;
  /** What was done with missing cells. */
  readonly missing: string;
  /** The seed of the fit. */
  readonly seed: number;
  /** The seed of the draws. */
  readonly drawSeed: number;
  /** The graph's variables. */
  readonly variables: readonly ReportVariable[];
  /** How many rows were fitted on, given as test rows, dropped, and outside the overlap of the groups. */
  readonly rows: {
    readonly training: number;
    readonly test: number;
    readonly dropped: number;
    readonly outside: number;
  };
  /** The size of each group. */
  readonly groups: readonly { readonly label: string; readonly rows: number }[];
  /** Each group's gap to the baseline. */
  readonly gaps: readonly Gap[];
  /** The parts of each gap, when the fit measured them. */
  readonly decomposition?: readonly GapDecomposition[];
  /** How far the groups still differ in each variable, when the fit measured it. */
  readonly balance?: readonly Balance[];
  /** How well twins can be told from real people, when the fit measured it. */
  readonly detection?: readonly ReportDetection[];
  /** What would change under other assumptions, when the fit tried them. */
  readonly sensitivity?: ReportSensitivity;
  /** What to know before relying on the result. */
  readonly warnings: readonly Warning[];
}

/** An independence that the graph implies and the data contradicts. */
export interface MissingEdge {
  /** The two variables. */
  readonly between: readonly [string, string];
  /** The variables held equal. */
  readonly given: readonly string[];
  /** The strength of the association. */
  readonly effect: number;
  /** The p-value, corrected for the number of tests. */
  readonly pValue: number;
}

/** How well one variable's learner predicts rows that it was not fitted on. */
export interface FitQuality {
  /** The variable. */
  readonly variable: string;
  /** The name of its learner. */
  readonly learner: string;
  /** The mean loss. */
  readonly loss: number;
  /** The share of values inside the predicted interval. */
  readonly coverage?: number;
  /** How far the ranks are from uniform. */
  readonly rankDistance?: number;
}

/** What a check could not do. */
export interface CheckWarnings {
  /** Anything that weakens the check. */
  readonly warnings?: readonly Warning[];
}

/** What a report shows. Only `summary` is required; each other result adds its section. */
export interface ReportInput {
  /** The fit's `summary`. */
  readonly summary: ReportSummary;
  /** The original rows. With `adapted`, they add the distributions before and after; no single row is shown. */
  readonly data?: Data;
  /** The adapted rows, `fit.data`. */
  readonly adapted?: Data;
  /** The indices of the rows of `data` that `adapted` lacks: `fit.dropped`. Default: worked out from the summary. */
  readonly dropped?: readonly number[];
  /** With counts, the row of `data` that each row of `adapted` came from: `fit.sources`. */
  readonly sources?: ArrayLike<number>;
  /** The parts of each gap. Default: the summary's. */
  readonly decomposition?: readonly GapDecomposition[];
  /** The result of `checkBalance`, or its list alone, which loses its warnings. Default: the summary's. */
  readonly balance?: readonly Balance[] | (CheckWarnings & { readonly balance: readonly Balance[] });
  /** The result of `checkGraph`, or its list alone, which loses its warnings. An empty list means that none was found. */
  readonly missingEdges?: readonly MissingEdge[] | (CheckWarnings & { readonly missingEdges: readonly MissingEdge[] });
  /** The result of `fitQuality`. */
  readonly fitQuality?: readonly FitQuality[];
  /** The stability of a model's scores across replicates. */
  readonly stability?: StabilityResult;
  /** Up to 100 real people to show beside their twins. The report then holds personal data, and says so. */
  readonly twins?: readonly Twin[];
  /** The version, settings and hashes to record. */
  readonly provenance?: Provenance;
  /** The page's title. Default: "Fair adaptation report". */
  readonly title?: string;
}

/** The input, with each check's list apart from its warnings. */
export interface Report extends ReportInput {
  readonly balance?: readonly Balance[];
  readonly missingEdges?: readonly MissingEdge[];
  readonly checkWarnings: Record<"balance" | "missingEdges", readonly Warning[]>;
}
