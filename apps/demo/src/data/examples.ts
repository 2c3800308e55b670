import wagesGraph from "../../../../examples/wages/wages.dag?raw";
import type { Choices } from "../setup/choices.ts";

export type ExampleName = "wages" | "admissions" | "gaussians";

export interface Example {
  readonly title: string;
  readonly description: string;
  readonly graph: string;
  readonly choices: Partial<Choices>;
}

export const EXAMPLES: Record<ExampleName, Example> = {
  wages: {
    title: "Wage survey",
    description:
      "534 workers from the US Current Population Survey of 1985, as published by Ernst Berndt. Wages are in dollars an hour.",
    graph: wagesGraph,
    choices: { protectedAttribute: "sex", baseline: "male", outcome: "wage", id: "id" },
  },
  admissions: {
    title: "University admissions",
    description: "1,000 simulated applicants. Their choice of department counts as a fair reason for a difference.",
    graph: "gender -> { department grades test admitted }; grades -> test; { department grades test } -> admitted",
    choices: {
      protectedAttribute: "gender",
      baseline: "male",
      outcome: "admitted",
      positive: "yes",
      resolving: ["department"],
      id: "id",
    },
  },
  gaussians: {
    title: "Two Gaussians",
    description: "600 simulated people in two groups (the column s), with two features and an outcome.",
    graph: "s -> { x1 x2 y }; x1 -> { x2 y }; x2 -> y",
    choices: { protectedAttribute: "s", baseline: "1", outcome: "y", id: "id" },
  },
};
