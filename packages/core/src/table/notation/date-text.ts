// The fields of a date or a time in text. A new date is written into the old one's text, and so keeps its spelling.

/** Which field comes first in a date such as 01/02/03. */
export type DateOrder = "day-first" | "month-first" | "year-first";
export const DATE_ORDERS: readonly DateOrder[] = ["day-first", "month-first", "year-first"];

export const MONTHS: readonly string[] =
  "january february march april may june july august september october november december".split(" ");

const CLOCK =
  "(?<hour>\\d\\d?):(?<minute>\\d\\d)(?::(?<second>\\d\\d)(?:[.,](?<milli>\\d{1,3})\\d{0,6})?)?(?: ?(?<half>[ap])m)?";
const ZONE = "(?: ?(?:Z|UTC|GMT|(?<zone>[+-]\\d\\d(?::?\\d\\d)?)))?";
const TIME = `(?:(?:T|,? +)${CLOCK}${ZONE})?`;
const NAME = "(?<name>[a-z]{3,9})\\.?";
const YEAR = "(?<year>\\d{4}|\\d\\d)";
const SHAPES = [
  `(?<year>\\d{4})(?<mark>[-/.])(?<month>\\d\\d?)\\k<mark>(?<day>\\d\\d?)${TIME}`,
  `(?<first>\\d\\d?)(?<mark>[-/.])(?<middle>\\d\\d?)\\k<mark>(?<last>\\d{4}|\\d\\d)${TIME}`,
  `(?<day>\\d\\d?)(?<nth>st|nd|rd|th)?\\.?[- /]?${NAME},?[- /]?${YEAR}${TIME}`,
  `${NAME} (?<day>\\d\\d?)(?<nth>st|nd|rd|th)?,? ${YEAR}${TIME}`,
  "(?<year>(?:19|20)\\d\\d)(?<month>\\d\\d)(?<day>\\d\\d)",
  "(?<year>\\d{4})[-/](?<month>\\d\\d)",
  "(?<month>\\d\\d?)/(?<year>\\d{4})",
  `${NAME}[-/ ](?<year>\\d{4})`,
  // After a space alone, two digits are more often the day.
  `${NAME}(?:[-/]| ?['’])(?<year>\\d\\d)`,
  CLOCK,
].map((shape) => new RegExp(`^${shape}$`, "di"));

/** The text of each field that a cell has. */
export type Fields = Readonly<Partial<Record<string, string>>>;

const ROLES: Record<DateOrder, Fields> = {
  "day-first": { first: "day", middle: "month", last: "year" },
  "month-first": { first: "month", middle: "day", last: "year" },
  "year-first": { first: "year", middle: "month", last: "day" },
};

function matchShape(text: string): RegExpExecArray | undefined {
  for (const shape of SHAPES) {
    const match = shape.exec(text);
    if (match) return match;
  }
  return undefined;
}

export function monthNamed(name: string): number {
  return MONTHS.findIndex((month) => month.startsWith(name.toLowerCase())) + 1;
}

/** The fields as they stand: "first", "middle" and "last" where only an order can tell which is which. */
export function splitDate(text: string): Fields | undefined {
  const fields = matchShape(text)?.groups;
  return fields?.name && monthNamed(fields.name) === 0 ? undefined : fields;
}

export function inOrder(fields: Fields, order: DateOrder | undefined): Fields | undefined {
  if (fields.first === undefined) return fields;
  if (!order) return undefined;
  return Object.fromEntries(Object.entries(fields).map(([key, text]) => [ROLES[order][key] ?? key, text]));
}

/** The text with new fields in place of those that it has. */
export function replaceFields(text: string, order: DateOrder | undefined, fields: Fields): string {
  const spans = Object.entries(matchShape(text)?.indices?.groups ?? {}).filter(([, span]) => span);
  return spans.reduceRight((written, [key, [start, end]]) => {
    const field = fields[(order && ROLES[order][key]) ?? key];
    return field === undefined ? written : written.slice(0, start) + field + written.slice(end);
  }, text);
}
