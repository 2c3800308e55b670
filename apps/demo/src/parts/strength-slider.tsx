import type { ReactElement } from "react";
import { STRENGTHS } from "../setup/choices.ts";
import { Field } from "./fields.tsx";

export function StrengthSlider({
  value,
  onChange,
}: {
  value: number;
  onChange: (value: number) => void;
}): ReactElement {
  return (
    <Field label="Strength" hint={`People move ${100 * value}% of the way to their twins.`}>
      {(attributes) => (
        <input
          type="range"
          {...attributes}
          min={0}
          max={1}
          step={STRENGTHS[1]}
          value={value}
          onChange={({ target }) => onChange(target.valueAsNumber)}
        />
      )}
    </Field>
  );
}
