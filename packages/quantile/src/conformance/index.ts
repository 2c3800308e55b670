export { type ConformanceCheck, type ConformanceOptions, conformanceChecks } from "./checks.js";
