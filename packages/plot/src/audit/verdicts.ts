import { type Content, markup } from "../drawing/markup.js";
import { aside, counted, name, optional, type Section, table } from "../report/parts.js";
import type { AuditReportSummary, AuditVerdict } from "./input.js";
import { metricWords, valueCell } from "./metric-tables.js";

export function headline({ limits }: AuditReportSummary): Content {
  if (limits.length === 0)
    return markup`<div class="finding"><p>No limit was set, so this audit gives no verdict.</p></div>`;
  const count = (some: readonly AuditVerdict[]): number => new Set(some.map((one) => one.bound + one.metric)).size;
  const failed = count(limits.filter(({ passed }) => !passed));
  return failed === 0
    ? markup`<div class="finding"><p>${name("Passed.")} Every limit is met.</p></div>`
    : markup`<div class="finding caution"><p>${name("Failed.")} Not met: ${failed} of ${counted(count(limits), "limit")}.</p></div>`;
}

function verdictCell({ passed, value, reason, interval, limit }: AuditVerdict): Content {
  const isClose = interval && [limit, -limit].some((edge) => interval[0] < edge && edge < interval[1]);
  const remark = value === null ? reason : isClose && "The interval spans the limit.";
  return [
    passed ? "Met" : markup`<b class="failed">${value === null ? "Not tested" : "Not met"}</b>`,
    !!remark && markup`<small>${remark}</small>`,
  ];
}

export function limitsSection({ limits }: AuditReportSummary): Section | false {
  if (limits.length === 0) return false;
  // Failures come first, so that a long table never cuts one off in favor of a pass.
  const body = [
    table(
      limits.toSorted((a, b) => Number(a.passed) - Number(b.passed)),
      [
        { head: "Metric", cell: ({ metric }) => markup`${metricWords(metric)}<small>${metric}</small>` },
        { head: "Group", cell: ({ group }) => group },
        { head: "Within", cell: ({ within }) => optional(within, String) },
        {
          head: "Limit",
          numeric: true,
          cell: ({ bound, limit }) => `at ${bound === "max" ? "most" : "least"} ${limit}`,
        },
        { head: "Value", numeric: true, cell: (verdict) => valueCell(verdict) },
        { head: "Verdict", cell: verdictCell },
      ],
    ),
    aside(
      "A limit is compared with the value before rounding and without its sign, not with its interval. One that could not be tested fails.",
    ),
  ];
  return { id: "limits", title: "Limits", body };
}
