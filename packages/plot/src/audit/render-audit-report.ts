import { checkOptions, is, type OptionRules } from "@fair/core/internal";
import { demand, isListOf } from "../drawing/figure.js";
import { markup } from "../drawing/markup.js";
import { page } from "../report/page.js";
import { counted, name, names, warningBox } from "../report/parts.js";
import { provenanceRule, provenanceSection } from "../report/provenance.js";
import type { AuditReportInput } from "./input.js";
import {
  assumptionsSection,
  groupsSection,
  reasonsSection,
  scoresSection,
  strataSection,
  twinsSection,
} from "./sections.js";
import { headline, limitsSection } from "./verdicts.js";

const rules: OptionRules<AuditReportInput> = {
  summary: is.required(is.object),
  curves: {
    expected: "the curves of an audit",
    accepts: (value) => isListOf(value, "label", "edges", "shares", "roc"),
  },
  people: is.object,
  provenance: provenanceRule,
  title: is.text,
};

/** One self-contained, printable HTML page on an audit. It has no scripts, loads nothing and shows no person. */
export function renderAuditReport(input: AuditReportInput): string {
  checkOptions("renderAuditReport", input, rules);
  const { summary, provenance, title = "Fairness audit" } = input;
  const { protectedAttribute, groupMetrics, limits, warnings } = summary;
  const lists = [protectedAttribute, groupMetrics?.groups, groupMetrics?.within, limits, warnings];
  demand(lists.every(Array.isArray), "renderAuditReport", "the whole summary of an audit");
  const { overall, groups, decision, favorable, classes } = groupMetrics;
  const counts =
    decision === null
      ? classes
        ? markup`The scores are compared as classes, and none was named as favorable.`
        : markup`No threshold was set, so there are no decisions. A ${name(favorable)} score is favorable.`
      : markup`The decision counted as favorable is ${name(decision)}.`;
  const header = markup`<p>This audit covers ${counted(overall.rows, "row")} in ${counted(groups.length, "group")} of
    ${names(protectedAttribute)}. ${counts}</p>${headline(summary)}${warningBox(warnings)}`;
  return page(title, header, [
    limitsSection(summary),
    groupsSection(summary),
    scoresSection(input),
    twinsSection(summary),
    reasonsSection(summary),
    strataSection(summary),
    assumptionsSection(summary),
    provenanceSection(provenance),
  ]);
}
