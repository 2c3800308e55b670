import { createRandom } from "@fair/core";

const APPLICANTS = 1000;
const SEED = 7;

/** Applicants whose gender sways their department, grades and test, and also the decision itself. */
export function simulateAdmissions(): object[] {
  const random = createRandom(SEED);
  return Array.from({ length: APPLICANTS }, (_, row) => {
    const male = Number(random.uniform() < 0.5);
    const science = Number(random.uniform() < 0.35 + 0.3 * male);
    const schooling = 0.5 * male - 0.25 + random.normal();
    const result = 0.6 * schooling + 0.5 * male - 0.25 + 0.7 * random.normal();
    const merit = 0.5 * schooling + 0.8 * result + 0.6 * science + 0.3 * male + 0.6 * random.normal();
    return {
      id: row + 1,
      gender: male ? "male" : "female",
      department: science ? "science" : "arts",
      grades: Number((70 + 8 * schooling).toFixed(1)),
      test: Math.round(500 + 80 * result),
      admitted: merit > 0.6 ? "yes" : "no",
    };
  });
}
