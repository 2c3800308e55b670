import { isFairError } from "@fair/core";
import { inPageWords } from "../parts/page-words.ts";

/** Where the page has a remedy, by the error's code. That depends on what the visitor was doing. */
export type NextSteps = Readonly<Record<string, string>>;

const KINDS = "On this page, set the column's kind under Data, or correct the file and open it again.";
const READING = "On this page, use “How the file is read”, just below.";
const NO_TENSORFLOW =
  "The neural learner could not fetch TensorFlow. Connect to the network once and adapt again, or choose another learner.";

export const OPENING: NextSteps = {
  "invalid-encoding": READING,
  "ambiguous-delimiter": READING,
  "empty-data": "Choose a file with a header line, and then a line per person.",
  "malformed-row": "Correct that line and open the file again, or set “Header line” if the header is elsewhere.",
};

export const FITTING: NextSteps = {
  "missing-values": "On this page, choose what to do with missing cells under Data.",
  "invalid-cell": KINDS,
  "ambiguous-kind": KINDS,
  "too-many-levels": KINDS,
};

export const APPLYING: NextSteps = {
  ...OPENING,
  "missing-values": "Or choose what to do with missing cells under Data, and adapt again.",
  "unknown-column": "Give the file the same columns as the data that was adapted.",
};

export function withNextStep(error: unknown, steps: NextSteps): string {
  if (isFairError(error) && error.code === "missing-tensorflow") return NO_TENSORFLOW;
  if (isFairError(error)) return [inPageWords(error.message), steps[error.code]].join(" ").trim();
  return `Something unexpected went wrong (${error}). Check your connection and try again, with fewer rows if there are many.`;
}
