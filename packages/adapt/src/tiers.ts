// Tiers stand for a graph in the options of every function that adapts.
import { FairError } from "@fair/core";
import { type Graph, graphFromTiers } from "@fair/graph";

/** What comes before what, earliest first. Earlier tiers may cause later ones, and members of one may share hidden causes. */
export type Tiers = readonly (string | readonly string[])[];

interface WithGraph {
  readonly graph?: Graph;
  readonly resolving?: readonly string[];
}

/** Options as they are, or with `tiers` in place of `graph`. */
export type OrTiers<Options> = Options | (Omit<Options, "graph"> & { readonly tiers: Tiers });

/** Leaves anything else as it is, for the check of the options to refuse. */
export function withGraph<Options extends WithGraph>(options: OrTiers<Options>): Options {
  if (!Object.hasOwn(options ?? {}, "tiers")) return options as Options;
  const { tiers, ...rest } = options as Options & { readonly tiers?: Tiers };
  if (tiers === undefined) return rest as Options;
  if (rest.graph !== undefined) throw new FairError("invalid-option", 'Give "graph" or "tiers", not both.');
  return { ...rest, graph: graphFromTiers(tiers, { hiddenCauses: true, resolving: rest.resolving }) } as Options;
}
