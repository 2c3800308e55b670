import { createRandom } from "@fair/core";

export const csvLine = (cells: readonly unknown[]): string =>
  cells.map((cell) => (/[",\n]/.test(String(cell)) ? `"${String(cell).replaceAll('"', '""')}"` : cell)).join(",");

/** Group b trails group a by 1 in skill, and by 2 × 1 + 1 = 3 in pay. */
export function staff(count: number, seed: number = 1): [number, string, number, string, number][] {
  const random = createRandom(seed);
  return Array.from({ length: count }, (_, row) => {
    const lead = row % 2;
    const skill = Number((lead + random.normal()).toFixed(3));
    const grade = ["low", "middle", "high"][Math.min(2, Math.floor(2.5 * random.uniform() + 0.5 * lead))];
    return [seed * 1e6 + row, lead ? "a" : "b", skill, grade, Number((2 * skill + lead + random.normal()).toFixed(3))];
  });
}

export const STAFF_GRAPH = "group -> { skill grade pay }; { skill grade } -> pay";

export function toCsv(
  rows: readonly (readonly unknown[])[],
  header: readonly string[] = ["id", "group", "skill", "grade", "pay"],
): string {
  return `${[header, ...rows].map(csvLine).join("\n")}\n`;
}
