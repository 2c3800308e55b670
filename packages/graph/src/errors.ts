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
  readonly code: string;
  readonly details: ErrorDetails;

  constructor(code: string, message: string, details: ErrorDetails = {}) {
    super(message);
    this.code = code;
    this.details = details;
  }
}
