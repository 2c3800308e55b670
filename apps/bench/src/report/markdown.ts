import { type Figure, isMet, type Report, type Target } from "./figures.js";

function formatNumber(value: number | undefined, digits?: number): string {
  if (value === undefined) return "";
  if (Number.isNaN(value)) return "not run";
  if (digits !== undefined) return Number(value.toFixed(digits)).toFixed(digits);
  if (value !== 0 && Math.abs(value) < 1e-4) return value.toExponential(0);
  return value.toLocaleString("en-US", { maximumSignificantDigits: 3 });
}

function formatTarget({ least, most }: Target = {}): string {
  const [low, high] = [least, most].map((bound) => bound?.toLocaleString("en-US", { maximumFractionDigits: 12 }));
  if (low && high) return low === high ? low : `${low} to ${high}`;
  return low ? `≥ ${low}` : high ? `≤ ${high}` : "";
}

function formatVerdict(figure: Figure): string {
  const met = isMet(figure);
  if (met === undefined) return figure.target ? "unknown" : "";
  return met ? "yes" : "**no**";
}

export function formatReport({ title, beside = [], figures, note }: Report): string {
  const hasTargets = figures.some(({ target }) => target);
  const header = ["Figure", "Fair", ...beside, ...(hasTargets ? ["Target", "Met"] : [])];
  const rows = figures.map((figure) => [
    figure.name,
    formatNumber(figure.value, figure.digits),
    ...beside.map((_, k) => formatNumber(figure.beside?.[k], figure.digits)),
    ...(hasTargets ? [formatTarget(figure.target), formatVerdict(figure)] : []),
  ]);
  const rule = header.map((_, k) => (k === 0 ? "---" : "---:"));
  const table = [header, rule, ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
  return `## ${title}\n\n${table}\n${note ? `\n${note}\n` : ""}`;
}
