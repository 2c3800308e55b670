import type { StoredField } from "@fair/core/internal";
import { toJson } from "../json/stringify.js";
import { fitter } from "./fit.js";

/** A dictionary that starts with a column's stored levels and grows as new values come. */
export class Dictionary {
  readonly values: unknown[] = [];
  readonly #indices = new Map<unknown, number>();

  constructor(field: StoredField) {
    this.encode(field.levels?.map(fitter({ ...field, nullable: true })) ?? []);
  }

  encode(values: readonly unknown[]): (number | null)[] {
    return values.map((value) => {
      if (value === null) return null;
      const key = typeof value === "object" ? toJson(value) : value;
      if (!this.#indices.has(key)) this.#indices.set(key, this.values.push(value) - 1);
      return this.#indices.get(key) as number;
    });
  }
}
