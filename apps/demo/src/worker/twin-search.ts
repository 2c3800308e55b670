import type { Twin } from "@fair/adapt";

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

/** Each word of a query must start a word of the person's own record, so "male" does not find "female". */
export function searchTwins(twins: readonly Twin[]): TwinSearch {
  const records = twins.map((twin) => {
    const cells = [personKey(twin), ...twin.variables.map(({ observed }) => observed)];
    return ` ${wordsOf(cells.join(" ")).join(" ")}`;
  });
  return (query, page) => {
    const starts = wordsOf(query).map((word) => ` ${word}`);
    const found = twins.filter((_, index) => starts.every((start) => records[index].includes(start)));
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
