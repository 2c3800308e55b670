// Shared by the Fair packages, which pin each other's exact version. Not for other programs.
export { mean, percentileInterval, standardDeviation } from "./intervals.js";
export { resampleWithinGroups } from "./resample.js";
