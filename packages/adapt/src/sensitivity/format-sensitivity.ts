import { printable, textTable } from "@fair/core/internal";
import { measureName, signed, sizeOf, withoutMirrored } from "../gap-text.js";
import type { AdaptSummary } from "../summary.js";
import type { Scenario, ScenarioGap, ScenarioGroup, Sensitivity } from "./results.js";

interface Row {
  readonly name: string;
  readonly group: ScenarioGroup;
  readonly gap?: ScenarioGap;
}

const PARTS = ["direct", "joint", "indirect", "allowed", "spurious", "unremoved"] as const;
const points = (share: number): string => `${(100 * share).toFixed(1)}%`;
const shown = (value: number | undefined, format: (value: number) => string): string =>
  value === undefined ? "" : format(value);

type Column = readonly [head: string, cell: (row: Row) => string];

function effect(head: string, read: (gap: ScenarioGap) => number | undefined): Column {
  const cell = (gap: ScenarioGap): string =>
    shown(read(gap), (value) => signed(value, sizeOf([gap.removed + gap.after, gap.removed])));
  return [head, ({ gap }) => (gap ? cell(gap) : "")];
}

const COLUMNS: readonly Column[] = [
  effect("removed", ({ removed }) => removed),
  effect("left", ({ after }) => after),
  ...PARTS.map((kind) => effect(kind, ({ parts }) => parts[kind])),
  ["twins", ({ group }) => shown(group.shift, (shift) => shift.toFixed(2))],
  ["gain", ({ group }) => shown(group.decisions?.gain, (gain) => `${gain < 0 ? "" : "+"}${points(gain)}`)],
  ["flipped", ({ group }) => shown(group.decisions?.flipped, points)],
  ["changed", ({ group }) => shown(group.decisions?.changed, points)],
];

/** One block of rows for each gap, or for each group that has none. */
function tableLines(scenarios: readonly Scenario[]): string[] {
  const blocks = scenarios[0].groups.flatMap(({ group: label, gaps }) =>
    (gaps.length > 0 ? withoutMirrored(gaps) : [undefined]).map((own) => ({
      title: own ? `${label} (${measureName(own.level)})` : label,
      rows: scenarios.flatMap(({ name, groups }): Row[] => {
        const group = groups.find((one) => one.group === label);
        return group ? [{ name, group, gap: group.gaps.find(({ level }) => level === own?.level) }] : [];
      }),
    })),
  );
  const columns = COLUMNS.filter(([, cell]) => blocks.some(({ rows }) => rows.some(cell)));
  return textTable(
    blocks.flatMap(({ title, rows }) => [
      [],
      [title, ...columns.map(([head]) => head)],
      ...rows.map((row) => [`  ${row.name}`, ...columns.map(([, cell]) => cell(row))]),
    ]),
  );
}

function notes({ scenarios, decisions }: Sensitivity): string[] {
  return [
    "twins: how far they lie from the twins as assumed, in standard deviations. A stranger is 1.4 away.",
    ...(decisions
      ? [
          `gain: how much more often twins get ${decisions.favorable} than the people do.`,
          "flipped, changed: the twins who get another decision than the person, and than the twin as assumed.",
        ]
      : []),
    ...scenarios.flatMap(({ name, note, skipped }) => {
      const text = skipped === undefined ? note : `skipped. ${skipped}`;
      return text === undefined ? [] : `${name}: ${text}`;
    }),
  ];
}

function endingLines({ scenarios, conclusions, matteredMost, decisions }: Sensitivity): string[] {
  const list = (title: string, items: readonly string[]): string[] =>
    items.length > 0 ? ["", title, ...items.map((item) => `  ${item}`)] : [];
  const held = conclusions.filter((one) => one.held).map(({ statement }) => statement);
  const broken = conclusions.filter((one) => !one.held);
  if (decisions) held.push(`For ${points(decisions.steady)} of those who move, the twin gets one decision throughout.`);
  const subjects = [
    ...(scenarios[0].groups.some(({ gaps }) => gaps.length > 0) ? ["gap" as const] : []),
    "twins" as const,
    ...(decisions ? ["decisions" as const] : []),
  ];
  return [
    ...list(
      "Did not hold throughout",
      broken.map(({ statement, brokenBy }) => `${statement} Not with: ${brokenBy.join("; ")}.`),
    ),
    ...list("Held throughout", held.length === 0 && broken.length > 0 ? ["None of these."] : held),
    ...list(
      "Mattered most",
      subjects.map((key) => `For the ${key}: ${matteredMost[key] ?? "nothing, beyond chance"}.`),
    ),
  ];
}

export function sensitivityLines({ sensitivity, outcome, baseline }: AdaptSummary): string[] {
  if (!sensitivity) return [];
  const subject = outcome === undefined ? "" : ` The gap in ${outcome} (${baseline} minus the group), and its parts`;
  return [
    "",
    `What if the assumptions are wrong?${subject}`,
    ...tableLines(sensitivity.scenarios),
    "",
    ...notes(sensitivity).map((note) => `  ${note}`),
    ...endingLines(sensitivity),
  ].map(printable);
}
