import type { AdaptSummary, Twin } from "@fair/adapt";
import { formatCell } from "../parts/wording.ts";

export interface TwinPage {
  readonly twins: readonly Twin[];
  /** The place of the first of them among the matches, from 0. */
  readonly first: number;
  readonly matches: number;
  readonly pages: number;
}

export type TwinSearch = (query: string, page: number) => TwinPage;

const PAGE_SIZE = 8;

const wordsOf = (text: string): string[] => text.toLowerCase().split(/\s+/).filter(Boolean);

/** The ID, or else the row's number from 1. */
export function personKey({ id, row }: Twin): string {
  return String(id ?? row + 1);
}

/** Whether a person is in the group that everyone else is moved to. */
export function isOwnTwin({ group }: Twin, { target, baseline }: AdaptSummary): boolean {
  return target !== "barycenter" && group === baseline;
}

/**
 * Each word of a query must start a word of the person's row, as recorded or as shown, so "male" does not find "female".
 * Without a query, only those who move are listed.
 */
export function searchTwins(twins: readonly Twin[], summary: AdaptSummary): TwinSearch {
  const records = twins.map((twin) => {
    const cells = twin.variables.flatMap(({ name, observed, twin }) => [
      observed,
      formatCell(observed),
      // Every twin has the same group, which would match everyone.
      summary.protectedAttribute.includes(name) ? "" : formatCell(twin),
    ]);
    return ` ${wordsOf([personKey(twin), ...cells].join(" ")).join(" ")}`;
  });
  return (query, page) => {
    const starts = wordsOf(query).map((word) => ` ${word}`);
    const found = twins.filter((twin, index) =>
      starts.length === 0 ? !isOwnTwin(twin, summary) : starts.every((start) => records[index].includes(start)),
    );
    const isNamed = (twin: Twin): boolean => personKey(twin).toLowerCase() === query.trim().toLowerCase();
    const ordered = [...found.filter(isNamed), ...found.filter((twin) => !isNamed(twin))];
    const first = page * PAGE_SIZE;
    return {
      twins: ordered.slice(first, first + PAGE_SIZE),
      first,
      matches: found.length,
      pages: Math.ceil(found.length / PAGE_SIZE),
    };
  };
}
