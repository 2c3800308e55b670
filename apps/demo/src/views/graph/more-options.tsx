import type { ReactElement } from "react";
import { Field, type Option, Select } from "../../parts/fields.tsx";
import { StrengthSlider } from "../../parts/strength-slider.tsx";
import type { Choices } from "../../setup/choices.ts";
import type { Workspace } from "../../setup/use-workspace.ts";

const TARGETS: Option<Choices["target"]>[] = [
  ["baseline", "The baseline group"],
  ["barycenter", "The middle of all groups"],
];
const TEXTS = [
  { key: "rules", label: "Rules", hint: "What every twin must obey, one to a line, such as tenure <= age - 18." },
  { key: "derive", label: "Formulas", hint: "Columns to recompute, one to a line, such as ratio = loan / income." },
] as const;

export function MoreOptions({ workspace: { choices, choose } }: { workspace: Workspace }): ReactElement {
  const inUse = [
    choices.target === "barycenter" && "barycenter",
    choices.strength < 1 && `strength ${choices.strength}`,
    ...TEXTS.map(({ key, label }) => choices[key].trim() && label.toLowerCase()),
  ].filter(Boolean);
  return (
    <details>
      <summary>Target, strength and rules{inUse.length > 0 && ` (in use: ${inUse.join(", ")})`}</summary>
      <div className="fields">
        <Select
          label="Move people to"
          hint="The middle, or barycenter, takes no group for the norm."
          value={choices.target}
          options={TARGETS}
          onChange={(target) => choose({ target })}
        />
        <StrengthSlider value={choices.strength} onChange={(strength) => choose({ strength }, "strength")} />
        {TEXTS.map(({ key, ...labels }) => (
          <Field key={key} {...labels}>
            {(attributes) => (
              <textarea
                {...attributes}
                rows={2}
                spellCheck={false}
                autoCapitalize="off"
                value={choices[key]}
                onChange={({ target }) => choose({ [key]: target.value }, key)}
              />
            )}
          </Field>
        ))}
      </div>
    </details>
  );
}
