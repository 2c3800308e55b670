/** What to predict, and how often to repeat it all. */
export interface Trial {
  readonly outcome: string;
  /** The level that counts as a yes, or the number from which a value does. */
  readonly yes: string | number;
  readonly replicates: number;
}

/** ml-random-forest's time grows with the square of the rows, so its forest is kept small. */
export const CLASSIFIER = { trees: 25, mostRows: 400, heldOut: 0.3, threshold: 0.5 } as const;
