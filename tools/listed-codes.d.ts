/** A type alone, with no value. Where it is declared, errors and warnings take only the codes in `@fair/core`'s list. */
declare var onlyListedFairCodes: never;
