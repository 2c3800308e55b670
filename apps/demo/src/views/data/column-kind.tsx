import type { ColumnKind, KindDeclaration } from "@fair/core";
import type { ReactElement } from "react";
import { type ColumnProfile, isNumeric, kindOf } from "../../data/dataset.ts";
import { type Option, Select } from "../../parts/fields.tsx";

const KINDS: Option<ColumnKind>[] = [
  ["continuous", "Numbers (continuous)"],
  ["integer", "Whole numbers (integer)"],
  ["binary", "Two values (binary)"],
  ["ordinal", "Ordered categories (ordinal)"],
  ["nominal", "Categories (nominal)"],
];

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

export function ColumnKindField({ column, declared, onChange }: Props): ReactElement {
  const { name, values, problems, merged } = column;
  const kind = kindOf(column, declared);
  const choose = (chosen: ColumnKind): void => {
    if (chosen === column.kind) onChange(undefined);
    else if (merged && !isNumeric(chosen)) onChange({ kind: chosen, levels: values });
    else onChange(chosen === "ordinal" && values ? { levels: values } : chosen);
  };
  const levels = typeof declared === "object" && declared.levels?.map(String);
  const isMiscounted = levels && kind === "binary" && levels.length !== 2;
  const problem = levels
    ? isMiscounted && `It has ${levels.length} values.`
    : problems[declared && kind ? kind : "inferred"];
  return (
    <>
      <Select label={`Kind of ${name}`} hidesLabel none="Unclear" value={kind} options={KINDS} onChange={choose} />
      {levels && kind === "ordinal" && (
        <LevelOrder name={name} levels={levels} onChange={(levels) => onChange({ levels })} />
      )}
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
