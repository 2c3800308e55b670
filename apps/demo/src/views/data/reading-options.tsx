import { type ReactElement, useCallback } from "react";
import type { Reading, Source } from "../../data/dataset.ts";
import { asOptions, type Option, Select } from "../../parts/fields.tsx";
import { useAnswer } from "../../parts/use-answer.ts";

const SETTINGS: { key: Exclude<keyof Reading, "headerLine">; label: string; none: string; options: Option[] }[] = [
  {
    key: "encoding",
    label: "Encoding",
    none: "UTF-8",
    options: [
      ["windows-1252", "Western (Windows)"],
      ["windows-1250", "Central European (Windows)"],
      ["windows-1251", "Cyrillic (Windows)"],
      ["shift_jis", "Japanese (Shift JIS)"],
      ["gb18030", "Chinese (GB 18030)"],
      ["utf-16le", "UTF-16"],
    ],
  },
  {
    key: "delimiter",
    label: "Separator",
    none: "The one that fits",
    options: [
      [",", "Comma"],
      [";", "Semicolon"],
      ["\t", "Tab"],
      ["|", "Bar"],
    ],
  },
  {
    key: "decimal",
    label: "Decimal mark",
    none: "As the numbers show",
    options: [
      [".", "Point"],
      [",", "Comma"],
    ],
  },
  {
    key: "dateOrder",
    label: "Order of dates",
    none: "As the dates show",
    options: [
      ["day-first", "Day first"],
      ["month-first", "Month first"],
      ["year-first", "Year first"],
    ],
  },
];

/** Titles and notes above a table are seldom longer. */
const HEADER_LINES = Array.from({ length: 50 }, (_, index) => String(index + 1));

interface Props {
  readonly source: Source;
  readonly isNeeded: boolean;
  readonly onChange: (source: Source) => void;
}

export function ReadingOptions({ source, isNeeded, onChange }: Props): ReactElement {
  const { file, reading } = source;
  const { value: sheets = [] } = useAnswer(
    useCallback(async () => (await import("@fair/io")).sheetNames(file), [file]),
  );
  const sheet = { key: "sheet", label: "Sheet", none: "The first with a table", options: asOptions(sheets) } as const;
  return (
    <details open={isNeeded || sheets.length > 1 || Object.keys(reading).length > 0}>
      <summary>How the file is read</summary>

      <div className="fields">
        {[...(sheets.length > 1 ? [sheet] : []), ...SETTINGS].map(({ key, ...setting }) => {
          const set = (value?: string): void => onChange({ file, reading: { ...reading, [key]: value } });
          return <Select key={key} {...setting} value={reading[key]} onChange={set} onNone={set} />;
        })}
        <Select
          label="Header line"
          none="The first that is not a title"
          value={reading.headerLine?.toString()}
          options={asOptions(HEADER_LINES)}
          onChange={(line) => onChange({ file, reading: { ...reading, headerLine: Number(line) } })}
          onNone={() => onChange({ file, reading: { ...reading, headerLine: undefined } })}
        />
      </div>
    </details>
  );
}
