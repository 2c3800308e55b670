import { type ReactElement, type ReactNode, useId, useState } from "react";
import { formatCount } from "./wording.ts";

export type Option<Value extends string = string> = readonly [value: Value, label: string];

interface Labelled {
  readonly label: string;
  readonly hint?: string;
  /** For a control whose place, such as a table's row and column, already names it to the eye. */
  readonly hidesLabel?: boolean;
}

interface FieldProps extends Labelled {
  readonly children: (attributes: { id: string; "aria-describedby"?: string }) => ReactNode;
}

export function Field({ label, hint, hidesLabel, children }: FieldProps): ReactElement {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id} className={hidesLabel ? "unseen" : undefined}>
        {label}
      </label>
      {children({ id, "aria-describedby": hint && `${id}-hint` })}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

export function asOptions(names: readonly string[]): Option[] {
  return names.map((name) => [name, name]);
}

interface SelectProps<Value extends string> extends Labelled {
  readonly value: Value | undefined;
  readonly options: readonly Option<Value>[];
  readonly onChange: (value: Value) => void;
  /** The words for having no value. */
  readonly none?: string;
  /** Makes having no value a choice. */
  readonly onNone?: () => void;
}

export function Select<Value extends string>(props: SelectProps<Value>): ReactElement {
  const { value, options, onChange, none = "Choose…", onNone, ...labels } = props;
  return (
    <Field {...labels}>
      {(attributes) => (
        <select
          {...attributes}
          value={value ?? ""}
          onChange={({ target }) => (target.value === "" ? onNone?.() : onChange(target.value as Value))}
        >
          {(onNone || value === undefined) && (
            <option value="" disabled={!onNone}>
              {none}
            </option>
          )}
          {options.map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

interface CheckboxProps extends Omit<Labelled, "hint"> {
  readonly checked: boolean;
  readonly disabled?: boolean;
  readonly onChange: (checked: boolean) => void;
}

export function Checkbox({ label, hidesLabel, onChange, ...state }: CheckboxProps): ReactElement {
  return (
    <label className="checkbox">
      <input type="checkbox" {...state} onChange={({ target }) => onChange(target.checked)} />
      <span className={hidesLabel ? "unseen" : undefined}>{label}</span>
    </label>
  );
}

interface NumberProps extends Labelled {
  readonly value: number;
  readonly limits?: { min: number; max: number; step: number };
  readonly onChange: (value: number) => void;
}

/** Passes on only valid numbers. An invalid one stays, with what is wrong, and keeps its form from being sent. */
export function NumberField({ value, limits, onChange, ...labels }: NumberProps): ReactElement {
  const [last, setTyped] = useState<{ text: string; value: number; isValid: boolean }>();
  const typed = last?.value === value ? last : undefined;
  const isInvalid = typed?.isValid === false;
  const rule = limits
    ? `Use a whole number from ${formatCount(limits.min)} to ${formatCount(limits.max)}.`
    : "Use a number.";
  return (
    <Field {...labels} hint={isInvalid ? rule : labels.hint}>
      {(attributes) => (
        <input
          type="number"
          step="any"
          required
          {...attributes}
          {...limits}
          aria-invalid={isInvalid}
          value={typed?.text ?? value}
          onChange={({ target }) => {
            const isValid = target.validity.valid;
            setTyped({ text: target.value, value: isValid ? target.valueAsNumber : value, isValid });
            if (isValid) onChange(target.valueAsNumber);
          }}
        />
      )}
    </Field>
  );
}

/** A row of fields whose submit button works only while all are valid. */
export function FormRow({ onSubmit, children }: { onSubmit: () => void; children: ReactNode }): ReactElement {
  return (
    <form
      className="row"
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
    >
      {children}
    </form>
  );
}

export function FileButton({ label, onFile }: { label: string; onFile: (file: File) => void }): ReactElement {
  return (
    <label className="button">
      {label}
      <input
        type="file"
        className="unseen"
        onChange={({ target }) => {
          if (target.files?.[0]) onFile(target.files[0]);
          // The same file, once corrected, must count as a change.
          target.value = "";
        }}
      />
    </label>
  );
}
