// A model finds its columns by name and its levels by label, so that another order cannot give a wrong answer.
import { type Column, FairError } from "@fair/core";
import { isListOf, quote, quoteList, suggest } from "@fair/core/internal";
import { toFeatures } from "./features.js";
import type { Features } from "./learner.js";
import { checkShape } from "./learner-input.js";
import { SharedColumn } from "./shared-column.js";

/** The columns that a model was fitted to. A label is null where too few people have it for it to be kept. */
export type Signature = readonly { readonly name: string; readonly levels?: readonly (string | null)[] }[];

export function signatureOf({ columns }: Features): Signature {
  return columns.map(({ name, levels }) => ({ name, ...(levels && { levels: [...levels] }) }));
}

export function isSignature(signature: Signature | undefined): boolean {
  const isText = (text: unknown): boolean => typeof text === "string";
  return isListOf(
    signature,
    (column) =>
      isText(column?.name) &&
      (column.levels === undefined || isListOf(column.levels, (label) => label === null || isText(label))),
  );
}

/** For a model's labels, those of a shared column that were found to agree. Comparing them takes longer than answering for a row. */
const agreeing = /* @__PURE__ */ new WeakMap<object, readonly string[]>();

function recode(column: Column, levels: Signature[number]["levels"]): Column {
  const { name, levels: given, values } = column;
  if (!levels !== !given) {
    const [was, is] = levels ? ["levels", "numbers"] : ["numbers", "levels"];
    const message = `The column ${quote(name)} had ${was} when the model was fitted, and now has ${is}.`;
    throw new FairError("invalid-features", message, { column: name });
  }
  const isShared = column instanceof SharedColumn;
  if (!levels || !given || (isShared && agreeing.get(levels) === given)) return column;
  if (given.length === levels.length && given.every((level, code) => level === (levels[code] ?? level))) {
    if (isShared) agreeing.set(levels, given);
    return column;
  }
  const codes = new Map(levels.map((level, code) => [level, code]));
  // A label that is not known may be one that was not kept. Among ordered levels, it has no place.
  const rare = column.kind === "ordinal" && codes.has(null) ? Number.NaN : codes.get(null);
  const recoded = values.map((code) => {
    const known = Number.isNaN(code) ? code : (codes.get(given[code]) ?? rare);
    if (known !== undefined) return known;
    const message = `The model was not fitted to the level ${quote(given[code])} of ${quote(name)}. It knows ${quoteList(levels as string[])}.`;
    throw new FairError("unseen-level", message, { column: name });
  });
  return { ...column, levels: levels as string[], values: recoded };
}

/** The features with the model's columns, in its order and with its level codes. Other columns are left out. */
export function matchFeatures(signature: Signature, x: Features): Features {
  checkShape(x);
  const columns = signature.map(({ name, levels }, place) => {
    const column = x.columns[place]?.name === name ? x.columns[place] : x.columns.find((other) => other.name === name);
    if (column) return recode(column, levels);
    const names = x.columns.map((other) => other.name);
    const message = `The model was fitted to the column ${quote(name)}, which these rows lack.${suggest(name, names)}`;
    throw new FairError("invalid-features", message, { column: name });
  });
  return toFeatures(x.rowCount, columns, x.strata, x.leaveOut);
}

type Named = readonly { readonly name: string }[];

/** Whether a saved state has no signature, or one of these columns. */
export function isSignatureOf(signature: Signature | undefined, inputs: Named): boolean {
  return signature === undefined || (isSignature(signature) && haveSameNames(signature, inputs));
}

function haveSameNames(first: Named, second: Named): boolean {
  return first.length === second.length && first.every(({ name }, place) => name === second[place].name);
}

/** `matchFeatures` for a state that may be from a model of format 1, which kept the names of its inputs but not their levels. */
export function matchSaved(signature: Signature | undefined, inputs: Named, x: Features): Features {
  if (signature) return matchFeatures(signature, x);
  checkShape(x);
  if (haveSameNames(inputs, x.columns)) return x;
  const list = (columns: Named): string => `[${columns.map(({ name }) => quote(name)).join(", ")}]`;
  const message = `The fit had the columns ${list(inputs)}, but these features have ${list(x.columns)}. Pass the same columns in the same order.`;
  throw new FairError("invalid-features", message);
}
