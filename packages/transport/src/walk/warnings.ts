// What adaptation and transport both warn of.
import type { Warning } from "@fair/core";
import { quoteList } from "@fair/core/internal";
import { hasTies } from "./mechanism/support.js";
import type { Layout } from "./records/layout.js";
import type { Walk } from "./walk.js";

/** A few rows always lie at the edge of a sample, so only this share of them is worth a warning. */
export const NOTABLE_OUTSIDE_SHARE = 0.02;

/** The variables whose twins involve a random draw. */
export function drawnVariables({ mechanisms }: Walk): string[] {
  return mechanisms.filter(({ support }) => hasTies(support)).map(({ variable }) => variable);
}

export function noIdWarnings({ id }: Layout, drawn: readonly string[]): Warning[] {
  if (id !== undefined || drawn.length === 0) return [];
  const message = `Twins involve random draws in ${quoteList(drawn, 4)}, and without an ID these depend on a row's position. Name an ID column to give a person the same twin in any batch.`;
  return [{ code: "no-id", message }];
}
