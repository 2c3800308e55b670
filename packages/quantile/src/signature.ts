// A model finds its columns by name and its levels by label, so that another order cannot give a wrong answer.
import { type Column, FairError } from "@fair/core";
import { isListOf, quote, quoteList, suggest } from "@fair/core/internal";
import type { Features } from "./learner.js";

/** The columns that a model was fitted to. */
export type Signature = readonly { readonly name: string; readonly levels?: readonly string[] }[];

export function signatureOf({ columns }: Features): Signature {
  return columns.map(({ name, levels }) => ({ name, ...(levels && { levels: [...levels] }) }));
}

export function isSignature(signature: Signature | undefined): boolean {
  const isText = (text: unknown): boolean => typeof text === "string";
  return isListOf(
    signature,
    (column) => isText(column?.name) && (column.levels === undefined || isListOf(column.levels, isText)),
  );
}

function recode(column: Column, levels: readonly string[] | undefined): Column {
  const { name, levels: given, values } = column;
  if (!levels !== !given) {
    const [was, is] = levels ? ["levels", "numbers"] : ["numbers", "levels"];
    const message = `The column ${quote(name)} had ${was} when the model was fitted, and now has ${is}.`;
    throw new FairError("invalid-features", message, { column: name });
  }
  if (!levels || !given || (given.length === levels.length && given.every((level, code) => level === levels[code]))) {
    return column;
  }
  const codes = new Map(levels.map((level, code) => [level, code]));
  const recoded = values.map((code) => {
    const known = Number.isNaN(code) ? code : codes.get(given[code]);
    if (known !== undefined) return known;
    const message = `The model was not fitted to the level ${quote(given[code])} of ${quote(name)}. It knows ${quoteList(levels)}.`;
    throw new FairError("unseen-level", message, { column: name });
  });
  return { ...column, levels, values: recoded };
}

/** The features with the model's columns, in its order and with its level codes. Other columns are left out. */
export function matchFeatures(signature: Signature, x: Features): Features {
  const columns = signature.map(({ name, levels }, place) => {
    const column = x.columns[place]?.name === name ? x.columns[place] : x.columns.find((other) => other.name === name);
    if (column) return recode(column, levels);
    const names = x.columns.map((other) => other.name);
    const message = `The model was fitted to the column ${quote(name)}, which these rows lack.${suggest(name, names)}`;
    throw new FairError("invalid-features", message, { column: name });
  });
  return { ...x, columns };
}
