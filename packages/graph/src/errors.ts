/** The codes of `@fair/core`'s list that this package throws. */
type GraphErrorCode =
  | "cyclic-graph"
  | "graph-syntax"
  | "graph-too-large"
  | "identifiable-otherwise"
  | "invalid-graph"
  | "invalid-matrix"
  | "invalid-option"
  | "invalid-resolving"
  | "missing-option"
  | "not-identifiable"
  | "unknown-edge"
  | "unknown-option"
  | "unknown-variable"
  | "walk-unsupported";

/** Where a problem lies. */
interface ErrorDetails {
  /** The variable at fault. */
  readonly column?: string;
  /** The variables along the path at fault. */
  readonly path?: readonly string[];
}

/** Bad input. It has the shape of `@fair/core`'s error, which this package does not import. */
export class FairError extends Error {
  override readonly name: string = "FairError";
  readonly code: GraphErrorCode;
  readonly details: ErrorDetails;

  constructor(code: GraphErrorCode, message: string, details: ErrorDetails = {}) {
    super(message);
    this.code = code;
    this.details = details;
  }
}
