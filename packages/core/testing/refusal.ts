import { expect } from "vitest";

/** Matches a FairError, for `toThrow` and `toEqual`. */
export function refusal(code: string, message: RegExp = /./): Error {
  return expect.objectContaining({ name: "FairError", code, message: expect.stringMatching(message) });
}
