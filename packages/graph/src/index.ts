export { parseGraph } from "./formats/parse-graph.js";
export { graphFromOrder, graphFromTiers } from "./formats/tiers.js";
export { createGraph, type Graph, type GraphDefinition, type GraphJson, isGraph } from "./graph.js";
export { checkWalk, planWalk, type WalkCheck, type WalkPlan } from "./walk/plan-walk.js";
export type { WalkOptions } from "./walk/policy.js";
export type { WalkRefusal } from "./walk/refusal.js";
export type { WalkStep } from "./walk/steps.js";
