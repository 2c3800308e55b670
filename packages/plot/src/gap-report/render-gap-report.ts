import { checkOptions, is, type OptionRules } from "@fair/core/internal";
import { page } from "../report/page.js";
import { warningBox } from "../report/parts.js";
import { provenanceRule, provenanceSection } from "../report/provenance.js";
import { checkSummary, type GapReportInput } from "./input.js";
import {
  assumptionsSection,
  budgetSection,
  findings,
  groupsSection,
  hiddenCauseSection,
  stepsSection,
} from "./sections.js";

const rules: OptionRules<GapReportInput> = {
  summary: is.required(is.object),
  people: is.object,
  provenance: provenanceRule,
  title: is.text,
};

/** One self-contained, printable HTML page on adjusted gaps. It opens with the finding, and shows no person. */
export function renderGapReport(input: GapReportInput): string {
  checkOptions("renderGapReport", input, rules);
  const { summary, provenance } = input;
  checkSummary("renderGapReport", summary);
  const { outcome, protectedAttribute, warnings } = summary;
  const { title = `The gap in ${outcome}, by ${protectedAttribute.join(" and ")}` } = input;
  return page(
    title,
    [findings(summary), warningBox(warnings)],
    [
      stepsSection(summary),
      hiddenCauseSection(summary),
      budgetSection(summary),
      groupsSection(summary),
      assumptionsSection(summary),
      provenanceSection(provenance),
    ],
  );
}
