// The section that says what would change if an assumption were wrong.
import { groupName } from "../drawing/group-name.js";
import { type Content, markup } from "../drawing/markup.js";
import { type Format, formatPercent } from "../drawing/numbers.js";
import { gapLabel } from "../gaps/results.js";
import { aside, bullets, lead, listed, name, optional, type Section, type TableColumn, table } from "./parts.js";

/** One gap under one scenario. */
interface ScenarioGap {
  /** The level whose share is compared. */
  readonly level?: string;
  /** How much of the gap adaptation removes. */
  readonly removed: number;
  /** The parts of the gap, by kind. */
  readonly parts: Readonly<Partial<Record<string, number>>>;
}

/** One group under one scenario. */
interface ScenarioGroup {
  /** The group's label. */
  readonly group: string;
  /** Its gaps. */
  readonly gaps: readonly ScenarioGap[];
  /** How far its twins lie from those assumed, in standard deviations. */
  readonly shift?: number;
  /** The twins' gain in favorable decisions, and the shares who differ from the person and from the assumed twin. */
  readonly decisions?: { readonly gain: number; readonly flipped: number; readonly changed: number };
}

/** What a fit found when it tried other assumptions. */
export interface ReportSensitivity {
  /** Each way to be wrong, after the fit itself. */
  readonly scenarios: readonly {
    readonly name: string;
    readonly note?: string;
    readonly skipped?: string;
    readonly groups: readonly ScenarioGroup[];
  }[];
  /** What the fit says, and the scenarios that disagree. */
  readonly conclusions: readonly { readonly statement: string; readonly brokenBy: readonly string[] }[];
  /** The scenario that changed each thing most. */
  readonly matteredMost: { readonly gap?: string; readonly twins?: string; readonly decisions?: string };
  /** With a scorer: the favorable decision, and the share of moved people whose twin gets one decision throughout. */
  readonly decisions?: { readonly favorable: string; readonly steady: number };
}

interface Row extends ScenarioGroup {
  readonly name: string;
  readonly gap?: ScenarioGap;
}

const PARTS = ["Direct", "Joint", "Indirect", "Allowed", "Spurious", "Unremoved"];

function columns(format: Format): TableColumn<Row>[] {
  const figure = (head: string, read: (row: Row) => number | undefined, write: Format): TableColumn<Row> => ({
    head,
    numeric: true,
    cell: (row) => optional(read(row), write),
  });
  return [
    // A file's name has no spaces to break at, and would push the last columns off the page.
    { head: "Scenario", cell: (row) => markup`<span style="overflow-wrap:anywhere">${row.name}</span>` },
    figure("Removed", ({ gap }) => gap?.removed, format),
    ...PARTS.map((head) => figure(head, ({ gap }) => gap?.parts[head.toLowerCase()], format)),
    figure(
      "Twins",
      ({ shift }) => shift,
      (shift) => shift.toFixed(2),
    ),
    figure(
      "Gain",
      ({ decisions }) => decisions?.gain,
      (gain) => `${gain < 0 ? "−" : "+"}${formatPercent(Math.abs(gain))}`,
    ),
    figure("Flipped", ({ decisions }) => decisions?.flipped, formatPercent),
    figure("Changed", ({ decisions }) => decisions?.changed, formatPercent),
  ];
}

function blocks({ scenarios }: ReportSensitivity, format: Format): Content {
  return scenarios[0].groups.flatMap(({ group, gaps }) =>
    (gaps.length > 0 ? gaps : [undefined]).map((own) => {
      const rows = scenarios.flatMap((scenario) =>
        scenario.groups
          .filter((one) => one.group === group)
          .map((one) => ({ ...one, name: scenario.name, gap: one.gaps.find(({ level }) => level === own?.level) })),
      );
      return [markup`<h3>${own ? gapLabel({ ...own, group }) : groupName(group)}</h3>`, table(rows, columns(format))];
    }),
  );
}

function ending({ scenarios, conclusions, matteredMost, decisions }: ReportSensitivity): Content {
  const broken = conclusions.filter(({ brokenBy }) => brokenBy.length > 0);
  const held = bullets([
    ...conclusions.filter((one) => !broken.includes(one)).map(({ statement }) => statement),
    decisions && `For ${formatPercent(decisions.steady)} of those who move, the twin gets one decision throughout.`,
  ]);
  const most = (key: keyof typeof matteredMost): Content =>
    markup`For the ${key}: ${optional(matteredMost[key], name) ?? "nothing, beyond chance"}.`;
  return [
    broken.length > 0 &&
      markup`<h3>Did not hold throughout</h3><div class="finding caution">${bullets(
        broken.map(({ statement, brokenBy }) => markup`${statement} Not with ${listed(brokenBy)}.`),
      )}</div>`,
    held && markup`<h3>Held throughout</h3><div class="finding">${held}</div>`,
    markup`<h3>Mattered most</h3>`,
    bullets([
      scenarios[0].groups.some(({ gaps }) => gaps.length > 0) && most("gap"),
      most("twins"),
      decisions && most("decisions"),
    ]),
  ];
}

export function sensitivitySection(sensitivity: ReportSensitivity | undefined, format: Format): Section | false {
  if (!sensitivity) return false;
  const { scenarios, decisions } = sensitivity;
  const body = [
    lead(markup`Each row changes one assumption that no data can check. Another seed changes none, so it shows what chance
      alone does. <i>Removed</i> is the effect that counts as unfair, and the parts of the gap follow it. <i>Twins</i> is how
      far they lie from the twins as assumed, in standard deviations; a stranger is 1.4 away.${
        decisions &&
        markup` <i>Gain</i> is how much more often twins get ${decisions.favorable} than the people do. A twin has <i>flipped</i>
          if it gets another decision than the person, and <i>changed</i> if it gets another than the twin as assumed.`
      }`),
    blocks(sensitivity, format),
    scenarios.map(({ name: own, note, skipped }) =>
      optional(skipped === undefined ? note : `skipped. ${skipped}`, (text) => aside(markup`${name(own)}: ${text}`)),
    ),
    ending(sensitivity),
  ];
  return { id: "sensitivity", title: "What if the assumptions are wrong?", body };
}
