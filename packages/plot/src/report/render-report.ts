import { checkOptions, is, type OptionRule, type OptionRules } from "@fair/core/internal";
import { demand, isListOf } from "../drawing/figure.js";
import { type Content, markup } from "../drawing/markup.js";
import { isDecomposition } from "../gaps/decomposition.js";
import { gapLabel } from "../gaps/results.js";
import { assumptionsSection, settingsSection } from "./assumptions.js";
import { balanceSection, detectionSection, fitQualitySection, missingEdgesSection, warningsSection } from "./checks.js";
import type { Report, ReportInput } from "./input.js";
import { page } from "./page.js";
import { bullets, counted, listed, name, names } from "./parts.js";
import { provenanceRule, provenanceSection } from "./provenance.js";
import { distributionsSection, gapFormat, gapsSection, stabilitySection, twinsSection } from "./results.js";
import { sensitivitySection } from "./sensitivity.js";

const MOST_TWINS = 100;

function listOf(...keys: readonly string[]): OptionRule {
  return { expected: `a list of { ${keys.join(", ")} }`, accepts: (value) => isListOf(value, ...keys) };
}

function listOrCheck(key: string, list: OptionRule): OptionRule {
  const accepts = (value: unknown): boolean => list.accepts((value as Record<string, unknown> | null)?.[key] ?? value);
  return { expected: `the result of a check, or ${list.expected}`, accepts };
}

const rules: OptionRules<ReportInput> = {
  summary: is.required(is.object),
  data: is.object,
  adapted: is.object,
  sources: is.object,
  decomposition: { expected: "a list of gaps with their parts", accepts: isDecomposition },
  dropped: is.list,
  balance: listOrCheck("balance", listOf("variable", "group", "before", "after", "pValue", "balanced")),
  missingEdges: listOrCheck("missingEdges", listOf("between", "given", "effect", "pValue")),
  fitQuality: listOf("variable", "learner", "loss"),
  stability: is.object,
  twins: listOf("row", "group", "variables"),
  provenance: provenanceRule,
  title: is.text,
};

function readInput(input: ReportInput): Report {
  checkOptions("renderReport", input, rules);
  const { summary, data, adapted, twins = [] } = input;
  const lists = [
    summary.protectedAttribute,
    summary.fairEdges,
    summary.variables,
    summary.groups,
    summary.gaps,
    summary.warnings,
  ];
  demand(
    summary.graph && summary.rows && lists.every(Array.isArray) && isDecomposition(summary.decomposition ?? []),
    "renderReport",
    "a fit's whole summary, fit.summary",
  );
  demand(!data === !adapted, "renderReport", "both data (the original rows) and adapted (fit.data), or neither");
  demand(twins.length <= MOST_TWINS, "renderReport", `at most ${MOST_TWINS} twins, and got ${twins.length}`);
  const unchecked = summary.warnings.filter(({ code }) => code === "balance-unchecked");
  const check = input.balance ?? (summary.balance && { balance: summary.balance, warnings: unchecked });
  const balance = check && ("balance" in check ? check : { balance: check });
  const edges =
    input.missingEdges &&
    ("missingEdges" in input.missingEdges ? input.missingEdges : { missingEdges: input.missingEdges });
  const checkWarnings = { balance: balance?.warnings ?? [], missingEdges: edges?.warnings ?? [] };
  return { ...input, balance: balance?.balance, missingEdges: edges?.missingEdges, checkWarnings };
}

function headline({ summary }: ReportInput): Content {
  const { outcome, baseline } = summary;
  const gaps = summary.gaps.filter(({ before, after }) => Number.isFinite(before) && Number.isFinite(after));
  if (gaps.length === 0 || outcome === undefined) return false;
  const { group, level, before, after } = gaps.reduce((a, b) => (Math.abs(b.before) > Math.abs(a.before) ? b : a));
  const worst = gaps.reduce((a, b) => (Math.abs(b.after) > Math.abs(a.after) ? b : a));
  const format = gapFormat(summary);
  const measure =
    level === undefined ? markup`mean ${name(outcome)}` : markup`the share with ${name(outcome)} = ${name(level)}`;
  const remaining = format(Math.abs(worst.after)) !== format(Math.abs(after));
  return markup`<div class="finding"><p>The ${gaps.length > 1 && "largest "}gap in ${measure} (${summary.target === "barycenter" ? "group" : "baseline"} ${name(baseline)} minus group ${name(group)})
    goes from ${name(format(before))} to ${name(format(after))}.${
      remaining && markup` The largest that remains is ${name(format(worst.after))}, for ${name(gapLabel(worst))}.`
    }</p></div>`;
}

/** Everything that should give a reader pause, and every check that was not made, before any detail. */
function cautions({ summary, balance, missingEdges, fitQuality, twins, checkWarnings }: Report): Content {
  const unbalanced = new Set(balance?.filter(({ balanced }) => !balanced).map(({ variable }) => variable));
  const items = bullets([
    summary.warnings.length > 0 && `The fit gave ${counted(summary.warnings.length, "warning")}.`,
    summary.rows.outside > 0 && `For ${counted(summary.rows.outside, "row")}, the twin rests on extrapolation.`,
    unbalanced.size > 0 && markup`Groups still differ more than the graph allows in ${names([...unbalanced])}.`,
    !!missingEdges?.length && `The data suggests ${counted(missingEdges.length, "edge")} that the graph lacks.`,
    summary.detection?.some(({ detected }) => detected) && "Twins can be told from the baseline's real members.",
    summary.sensitivity?.conclusions.some(({ brokenBy }) => brokenBy.length > 0) &&
      "Not every conclusion holds under other assumptions.",
    balance?.some(({ conclusive }) => conclusive === false) &&
      "There are too few rows to tell whether every variable is balanced.",
    checkWarnings.balance.some(({ code }) => code !== "unused-option") && "The balance check is incomplete.",
    checkWarnings.missingEdges.length > 0 && "The check of the graph against the data is incomplete.",
    !!twins?.length && "This page holds the records of real people. Share it as you would the data.",
  ]);
  const absent = [
    !balance && "balance",
    !missingEdges && "the graph against the data",
    !fitQuality && "fit quality",
  ].filter(Boolean);
  return [
    items && markup`<div class="finding caution">${items}</div>`,
    absent.length > 0 && markup`<p class="aside">Not checked in this report: ${listed(absent)}.</p>`,
  ];
}

/** One self-contained, printable HTML page on a fit. It has no scripts and loads nothing. */
export function renderReport(contents: ReportInput): string {
  const input = readInput(contents);
  const { summary, title = "Fair adaptation report" } = input;
  const sections = [
    assumptionsSection(summary),
    gapsSection(input),
    sensitivitySection(summary.sensitivity, gapFormat(summary)),
    distributionsSection(input),
    warningsSection(input),
    balanceSection(input),
    detectionSection(input),
    missingEdgesSection(input),
    fitQualitySection(input),
    stabilitySection(input),
    twinsSection(input),
    settingsSection(summary),
    provenanceSection(input.provenance),
  ];
  const header = markup`<p>What would each record be, had the person's ${names(summary.protectedAttribute)} been ${summary.target === "barycenter" ? "the weighted middle of all groups" : name(summary.baseline)}? That
    estimated record is the person's <i>twin</i>. This report covers ${counted(summary.rows.training, "row")} in
    ${counted(summary.groups.length, "group")}.</p>${headline(input)}${cautions(input)}`;
  return page(title, header, sections);
}
