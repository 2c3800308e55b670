import type { ErrorCode, WarningCode } from "./codes.js";

/** A plug-in may have codes of its own. Fair's own build, which declares this global, is held to the list. */
type OtherCode = "onlyListedFairCodes" extends keyof typeof globalThis ? never : string & {};

/** Where a problem lies. */
export interface ErrorDetails {
  /** The column or variable at fault. */
  readonly column?: string;
  /** Indices, from 0, of the first rows at fault. */
  readonly rows?: readonly number[];
  /** The variables along the path at fault. */
  readonly path?: readonly string[];
  /** The error that led to this one. */
  readonly cause?: unknown;
}

/** Bad input or usage. The message says what is wrong, where, and what to do. */
export class FairError extends Error {
  /** Always "FairError". */
  override readonly name: string = "FairError";
  /** Stable kebab-case identifier of the kind of problem, such as "missing-values". A plug-in may have its own. */
  readonly code: ErrorCode | OtherCode;
  /** Where the problem lies. */
  readonly details: Omit<ErrorDetails, "cause">;

  constructor(code: ErrorCode | OtherCode, message: string, { cause, ...details }: ErrorDetails = {}) {
    super(message, cause === undefined ? undefined : { cause });
    this.code = code;
    this.details = details;
  }
}

/** Recognises an error of any Fair package by its shape, so that two installed copies work together. */
export function isFairError(error: unknown): error is FairError {
  const { name, code } = (error ?? {}) as Partial<FairError>;
  return name === "FairError" && typeof code === "string";
}

/** Something the caller should know about a result that is still usable. */
export interface Warning {
  /** Stable kebab-case identifier of the kind of warning, such as "small-group". A plug-in may have its own. */
  readonly code: WarningCode | OtherCode;
  /** What happened, and the remedy. */
  readonly message: string;
  /** The column or variable it concerns. */
  readonly column?: string;
  /** How many cells it concerns, where a program may want to add them up. */
  readonly count?: number;
}
