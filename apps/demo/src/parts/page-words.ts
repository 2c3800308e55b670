/** The libraries' advice names options and flags. Each is put as the page has it, or left out if the page lacks it. */
const REWORDINGS: readonly (readonly [RegExp, string])[] = [
  [/Set names \(--names\) to name the columns, or/g, "Add a header to the file, or set"],
  [/dateOrder \(--date-order\)/g, "“Order of dates” under “How the file is read”"],
  [/sheet \(--sheet\)/g, "“Sheet” under “How the file is read”"],
  [/, or set where \(--where\)/g, ""],
  [/set quotes \(--quotes\) to "backslash"/g, 'write it as "" instead'],
  [/Declare its kind \(--kind\)/g, "Under Data, set its kind"],
  [/headerLine \(--header-line\)/g, "“Header line” under “How the file is read”"],
  [/encoding \(--encoding\)/g, "“Encoding”"],
  [/delimiter \(--delimiter\)/g, "“Separator”"],
  [/decimal \(--decimal\)/g, "“Decimal mark”"],
  [/, or read it with "@fair\/io\/node"/g, " first"],
  [
    /Declare its levels: list one spelling to merge them, or both to keep them apart\./g,
    "Merge them under Data, or correct the file.",
  ],
  [/Declare its levels with both to keep them apart, or use one spelling\./g, "Use one spelling in the file."],
  [/Declare it with --na, or "na" in "kinds"[^.]*/g, "Say what it means under Data"],
  [/, (or )?declare with --na that it stands for no value/g, ", or empty it if it stands for no value"],
  [/with --positive or "positive"/g, "as “Favorable value”"],
  [/, which names \(--names\) replaces/g, ""],
  [/[,;]? or set \w+ (\(--[a-z-]+\) )?(to|if) [^.]*/g, ""],
  // Any other sentence with a flag, unless that stands in quotes, where it is the visitor's own text.
  [/(?<=\.) [A-Z](?:[^."]|"[^"]*")*?[ (]--[a-z](?:[^."]|"[^"]*")*\./g, ""],
];

export function inPageWords(message: string): string {
  return REWORDINGS.reduce((text, [advice, own]) => text.replace(advice, own), message);
}
