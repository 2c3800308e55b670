// The least value that counts as a yes, in the outcome's own terms.
import type { ReactElement } from "react";
import type { Clock } from "../../data/dataset.ts";
import { Field, NumberField } from "../../parts/fields.tsx";

const HOUR_MS = 3_600_000;
/** The milliseconds in a unit, and where its text stands in an ISO 8601 time. */
const CLOCKS = { date: { unit: 24 * HOUR_MS, start: 0, end: 10 }, time: { unit: HOUR_MS, start: 11, end: 16 } };

export function cutoffText(value: number, clock: Clock | undefined): string {
  if (!clock) return String(value);
  const { unit, start, end } = CLOCKS[clock];
  return new Date(Math.round(value * unit)).toISOString().slice(start, end);
}

interface Props {
  readonly outcome: string;
  readonly clock: Clock | undefined;
  readonly value: number;
  readonly onChange: (value: number) => void;
}

export function Cutoff({ outcome, clock, value, onChange }: Props): ReactElement {
  if (!clock) return <NumberField label={`A yes is when ${outcome} is at least`} value={value} onChange={onChange} />;
  return (
    <Field label={`A yes is when ${outcome} is no earlier than`}>
      {(attributes) => (
        <input
          {...attributes}
          key={outcome}
          type={clock}
          required
          max={clock === "date" ? "9999-12-31" : undefined}
          defaultValue={cutoffText(value, clock)}
          onChange={({ target }) => target.validity.valid && onChange(target.valueAsNumber / CLOCKS[clock].unit)}
        />
      )}
    </Field>
  );
}
