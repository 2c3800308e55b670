import type { ColumnKind, KindDeclaration } from "@fair/core";
import type { ReactElement, ReactNode } from "react";
import { type ColumnProfile, isNumeric, kindOf, kindProblem } from "../../data/dataset.ts";
import { type Option, Select } from "../../parts/fields.tsx";

const KINDS: Option<ColumnKind>[] = [
  ["continuous", "Numbers (continuous)"],
  ["integer", "Whole numbers (integer)"],
  ["binary", "Two values (binary)"],
  ["ordinal", "Ordered categories (ordinal)"],
  ["nominal", "Categories (nominal)"],
];

/** Dates and times are numbers only to the libraries, and have one such kind. */
function kindsFor({ clock, kind: inferred }: ColumnProfile, kind: ColumnKind | undefined): Option<ColumnKind>[] {
  if (!clock) return KINDS;
  const numeric = [kind, inferred].find(isNumeric) ?? "continuous";
  return [[numeric, clock === "date" ? "Dates" : "Times of day"], ...KINDS.filter(([other]) => !isNumeric(other))];
}

interface OrderProps {
  readonly name: string;
  readonly levels: readonly string[];
  readonly onChange: (levels: string[]) => void;
}

function LevelOrder({ name, levels, onChange }: OrderProps): ReactElement {
  const lower = (place: number): void => onChange(levels.toSpliced(place - 1, 2, levels[place], levels[place - 1]));
  return (
    <div className="levels">
      <small>From lowest to highest. Press one to move it earlier.</small>
      <ol aria-label={`Order of ${name}`}>
        {levels.map((level, place) => (
          <li key={level}>
            <button type="button" aria-label={`Move ${level} earlier`} onClick={() => place > 0 && lower(place)}>
              {place > 0 && "‹ "}
              {level}
            </button>
          </li>
        ))}
      </ol>
    </div>
  );
}

interface Props {
  readonly column: ColumnProfile;
  readonly declared: KindDeclaration | undefined;
  readonly onChange: (declared: KindDeclaration | undefined) => void;
}

/** A code such as 999999 may be "no answer" or an amount, and only the visitor can say. */
function States({ column: { name, kind, states }, declared, onChange }: Props): ReactNode {
  if (!states) return null;
  const hasCodes = states.some((state) => /\d/.test(state));
  const meanings: Option[] = [
    ["none", "No value"],
    ...(hasCodes && isNumeric(kind) ? [["amount", "An amount"] as const] : []),
  ];
  const isDeclared = typeof declared === "object" && declared.na;
  if (declared && !isDeclared && declared !== kind) return null;
  return (
    <div className="levels">
      <Select
        label={`${states.join(", ")} in ${name}`}
        none="Seems to mean no value"
        value={declared && (isDeclared ? "none" : "amount")}
        options={meanings}
        onChange={(meaning) => onChange(meaning === "none" ? { na: states } : kind)}
        onNone={() => onChange(undefined)}
      />
    </div>
  );
}

export function ColumnKindField({ column, declared, onChange }: Props): ReactElement {
  const { name, values, merged } = column;
  const kind = kindOf(column, declared);
  const choose = (chosen: ColumnKind): void => {
    if (chosen === column.kind) onChange(undefined);
    else if (merged && !isNumeric(chosen)) onChange({ kind: chosen, levels: values });
    else onChange(chosen === "ordinal" && values ? { levels: values } : chosen);
  };
  const levels = typeof declared === "object" && declared.levels?.map(String);
  const problem = kindProblem(column, declared);
  return (
    <>
      <Select
        label={`Kind of ${name}`}
        hidesLabel
        none="Unclear"
        value={kind}
        options={kindsFor(column, kind)}
        onChange={choose}
      />
      {levels && kind === "ordinal" && (
        <LevelOrder name={name} levels={levels} onChange={(levels) => onChange({ levels })} />
      )}
      <States column={column} declared={declared} onChange={onChange} />
      {problem && <p className="problem">{problem}</p>}
      {merged && levels && <small className="levels">Spellings are merged into: {levels.join(", ")}.</small>}
      {merged && !levels && (
        <button type="button" onClick={() => choose(values?.length === 2 ? "binary" : "nominal")}>
          Merge the spellings of {name}
        </button>
      )}
    </>
  );
}
