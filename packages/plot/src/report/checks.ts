// The sections that say how far to trust the result.
import { type Content, markup } from "../drawing/markup.js";
import { formatCount, formatFor, formatPercent } from "../drawing/numbers.js";
import { plotBalance } from "../gaps/before-after.js";
import { MOST_VARIABLES } from "../graph/layout-graph.js";
import { plotGraph } from "../graph/plot-graph.js";
import type { Report } from "./input.js";
import { aside, counted, lead, listed, optional, responsive, type Section, table, warningBox } from "./parts.js";

const MOST_DRAWN_EDGES = 6;

const formatEffect = (effect: number): string => formatFor(0.1)(effect);
const formatPValue = (p: number): string => (p < 0.001 ? "<0.001" : formatEffect(p));

export function warningsSection({ summary: { rows, variables, warnings } }: Report): Section {
  const overlap: Content =
    rows.outside === 0
      ? markup`<p>No row lies outside the values seen in its own group and in the baseline.</p>`
      : [
          lead(`In ${counted(rows.outside, "row")}, a value or its causes lie outside what was seen in the person's own group or in the
            baseline. Those twins rest on extrapolation: check them before deciding anything about those people.`),
          table(
            variables.filter(({ outside }) => outside),
            [
              { head: "Variable", cell: ({ name }) => name },
              {
                head: "Rows outside the overlap",
                numeric: true,
                cell: ({ outside }) => optional(outside, formatCount),
              },
            ],
          ),
        ];
  return { id: "warnings", title: "Warnings and overlap", body: [warningBox(warnings), overlap] };
}

export function balanceSection({ balance, checkWarnings, missingEdges }: Report): Section | false {
  if (!balance) return false;
  const section = { id: "balance", title: "Balance" };
  const warnings = warningBox(checkWarnings.balance);
  if (balance.length === 0) return { ...section, body: [markup`<p>No variable was checked.</p>`, warnings] };
  const failed = balance.filter(({ balanced }) => !balanced);
  const doubts = balance.filter(({ conclusive }) => conclusive === false);
  const blame =
    missingEdges?.length === 0
      ? "No edge was found missing, which points to the fit."
      : "The graph or the fit is at fault.";
  const verdict =
    failed.length === 0
      ? "No variable that was checked is shown to differ between groups by more than the graph and chance allow."
      : `In ${failed.length} of ${counted(balance.length, "check")}, a group still differs from the baseline by more than the graph allows. ${blame}`;
  const body = [
    lead([
      verdict,
      doubts.length > 0 &&
        ` In ${doubts.length} of ${counted(balance.length, "check")}, there are too few rows to tell.`,
    ]),
    responsive((size) => plotBalance(balance, size)),
    table(failed, [
      { head: "Not balanced", cell: ({ variable }) => variable },
      { head: "Group", cell: ({ group }) => group },
      { head: "Changes with", cell: ({ unevenIn }) => optional(unevenIn, listed) },
      { head: "Distance before", numeric: true, cell: ({ before }) => formatEffect(before) },
      { head: "Distance after", numeric: true, cell: ({ after }) => formatEffect(after) },
      { head: "Corrected p", numeric: true, cell: ({ pValue }) => formatPValue(pValue) },
    ]),
    warnings,
  ];
  return { ...section, body };
}

export function detectionSection({ summary: { detection, warnings } }: Report): Section | false {
  if (!detection) return false;
  const isSplit = new Set(detection.map(({ group }) => group)).size < detection.length;
  const body = [
    lead(`A model that uses twins is fair only if it cannot tell who was moved. Boosted trees tried to tell twins from the
      baseline's real members, beyond what the graph allows, and were scored on people they had not seen. An AUC of 0.5 is
      chance, and 1 tells everyone.`),
    table(detection, [
      { head: "Group", cell: ({ group }) => group },
      { head: "Variables", cell: ({ variables }) => (isSplit ? listed(variables) : undefined) },
      { head: "AUC before", numeric: true, cell: ({ before }) => formatEffect(before) },
      { head: "AUC after", numeric: true, cell: ({ after }) => formatEffect(after) },
      { head: "95% interval", numeric: true, cell: ({ interval }) => interval.map(formatEffect).join(" to ") },
      {
        head: "Told apart",
        cell: ({ detected, conclusive, interval }) => {
          if (detected) return "yes";
          return interval[0] > 0.5 ? "within the tolerance" : conclusive ? "no" : "too few rows to tell";
        },
      },
      { head: "Given away by", cell: ({ giveaways }) => (giveaways.length > 0 ? listed(giveaways) : undefined) },
    ]),
    warningBox(warnings.filter(({ code }) => code === "detection-unchecked")),
  ];
  return { id: "detection", title: "Can twins be told apart?", body };
}

export function missingEdgesSection({ missingEdges, summary, checkWarnings }: Report): Section | false {
  if (!missingEdges) return false;
  const section = { id: "missing-edges", title: "The graph against the data" };
  const warnings = warningBox(checkWarnings.missingEdges);
  if (missingEdges.length === 0) {
    return {
      ...section,
      body: [markup`<p>The check found no missing edge. That does not prove the graph right.</p>`, warnings],
    };
  }
  const strongest = missingEdges.toSorted((a, b) => Math.abs(b.effect) - Math.abs(a.effect));
  const drawn = strongest.slice(0, MOST_DRAWN_EDGES);
  const title = drawn.length < strongest.length ? `The ${drawn.length} strongest missing edges` : "Missing edges";
  const body = [
    lead(`The graph says that each pair below is unrelated once certain variables are held equal, and the data disagrees. An arrow
      or a hidden common cause may be missing; the data cannot say which.`),
    table(strongest, [
      { head: "Pair", cell: ({ between }) => listed(between) },
      {
        head: "Held equal",
        cell: ({ given }) =>
          given.length === 0 ? "nothing" : given.length > 4 ? counted(given.length, "variable") : listed(given),
      },
      { head: "Partial correlation", numeric: true, cell: ({ effect }) => formatEffect(effect) },
      { head: "Corrected p", numeric: true, cell: ({ pValue }) => formatPValue(pValue) },
    ]),
    summary.variables.length <= MOST_VARIABLES &&
      responsive((size) => plotGraph(summary, { ...size, title, missingEdges: drawn })),
    warnings,
  ];
  return { ...section, body };
}

export function fitQualitySection({ fitQuality }: Report): Section | false {
  if (!fitQuality?.length) return false;
  const body = [
    lead("How well each variable's learner predicts rows that it was not fitted on."),
    table(fitQuality, [
      { head: "Variable", cell: ({ variable }) => variable },
      { head: "Learner", cell: ({ learner }) => learner },
      { head: "Loss", numeric: true, cell: ({ loss }) => formatFor(loss)(loss) },
      { head: "Coverage", numeric: true, cell: ({ coverage }) => optional(coverage, formatPercent) },
      { head: "Rank distance", numeric: true, cell: ({ rankDistance }) => optional(rankDistance, formatEffect) },
    ]),
    aside(`Loss is the pinball loss in the variable's units, or the log loss for unordered categories. Lower is better, but only
      losses of the same variable compare. Coverage is the share of values inside the predicted central interval, and ideally
      equals that interval's level (90% by default). Rank distance is how far the ranks are from uniform; 0 is ideal.`),
  ];
  return { id: "fit-quality", title: "Fit quality", body };
}
