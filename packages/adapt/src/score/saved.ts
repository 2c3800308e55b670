// What a model has learned of one scorer. It is plain data in the model's summary, and is saved and loaded with that.
import { corruptModel, is, isListOf, readModelFile, writeModelFile } from "@fair/core/internal";
import { strengthRule } from "@fair/transport/internal";
import { drawsRule } from "../audit/ask-scorer.js";

export type SavedCell = string | number | boolean | null;

/** A rising line through these points takes a person's mean score to their fair score. Without any, it stays. */
export interface FinalMap {
  readonly means: readonly number[];
  readonly scores: readonly number[];
}

export const NO_MAP: FinalMap = { means: [], scores: [] };

export interface SavedGroup {
  readonly label: string;
  readonly map: FinalMap;
  /** For each of `columns`, evenly spaced values of the group. A column such as an ID has none. */
  readonly typical: readonly (readonly SavedCell[])[];
}

export interface Drawing {
  readonly draws: number;
  readonly drawSeed: number;
  readonly strength: number;
}

export interface SavedScoring extends Drawing {
  /** Those that the model reads, and any other that the scorer was seen to read. */
  readonly columns: readonly string[];
  /** The groups that had enough reference rows, the largest first. */
  readonly groups: readonly SavedGroup[];
  /** What the scorer gave for each made-up row, or null for no number. Empty if it refused them. */
  readonly signature: readonly (number | null)[];
}

export const MADE_UP_ROWS = 32;

const isCell = (cell: unknown): boolean => cell === null || is.label.accepts(cell);
const rises = (values: readonly number[]): boolean =>
  isListOf(values, is.number.accepts) && values.every((value, i) => i === 0 || value >= values[i - 1]);

function isScoring({ draws, drawSeed, strength, columns, groups, signature }: SavedScoring): boolean {
  const isGroup = (group: SavedGroup): boolean => {
    const { label, map, typical } = Object(group) as SavedGroup;
    return (
      is.text.accepts(label) &&
      [map?.means, map?.scores].every(rises) &&
      map.means.length === map.scores.length &&
      isListOf(typical, (cells) => isListOf(cells, isCell)) &&
      typical.length === columns.length
    );
  };
  return (
    drawsRule.accepts(draws) &&
    is.seed.accepts(drawSeed) &&
    strengthRule.accepts(strength) &&
    is.texts.accepts(columns) &&
    isListOf(groups, isGroup) &&
    groups.length > 0 &&
    isListOf(signature, (score) => score === null || is.number.accepts(score)) &&
    [0, MADE_UP_ROWS].includes(signature.length)
  );
}

/** The fair score that a summary holds, if any, once it has been checked. */
export function scoringIn(summary: object): SavedScoring | undefined {
  const { scoring } = summary as { scoring?: SavedScoring };
  if (scoring === undefined || isScoring(Object(scoring))) return scoring;
  throw corruptModel("its fair score is malformed");
}

export function withScoring<Model extends { readonly summary: object; save(): Uint8Array }>(
  model: Model,
  scoring: SavedScoring,
): Model {
  return {
    ...model,
    summary: { ...model.summary, scoring },
    save() {
      const content = readModelFile(model.save()) as { summary: object };
      return writeModelFile({ ...content, summary: { ...content.summary, scoring } });
    },
  };
}
