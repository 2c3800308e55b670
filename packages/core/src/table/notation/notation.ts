import { is } from "../../options.js";
import { cellNumber, numberLike } from "../cells.js";
import { type DateNotation, isDateNotation, isoDate, readDate, writeDate } from "./dates.js";
import { isNumberNotation, type NumberNotation, readNumber, writeNumber } from "./numbers.js";

/** How a column spells its quantities, where they are not plain numbers. */
export type Notation = NumberNotation | DateNotation;

/** Gives the finite number that a cell stands for, or NaN. */
export function quantityReader(notation: Notation | undefined): (cell: unknown) => number {
  if (!notation) return cellNumber;
  return notation.type === "number" ? (cell) => readNumber(cell, notation) : (cell) => readDate(cell, notation);
}

/** A quantity, spelled and stored as the cell that it replaces was. */
export function quantityLike(original: unknown, value: number, notation: Notation | undefined): unknown {
  if (notation && notation.type !== "number") return writeDate(original, value, notation);
  return (notation && writeNumber(original, value, notation)) ?? numberLike(original, value);
}

/** A value for a message, where a count of days would mean nothing. */
export function quantityText(value: number, notation: Notation | undefined): string {
  return notation?.type === "date" ? isoDate(value) : String(value);
}

/** What a cell has to be, for a message. */
export function describeNotation(notation: Notation | undefined): string {
  if (!notation) return "a number";
  if (notation.type === "number") return `a number written like ${JSON.stringify(writeNumber("0", 1234.5, notation))}`;
  return notation.type === "time" ? "a time of day" : `a ${notation.order ?? "year-first"} date`;
}

/** For a notation that comes from a file. */
export function isNotation(notation: Notation): boolean {
  if (!is.object.accepts(notation)) return false;
  return notation.type === "number" ? isNumberNotation(notation) : isDateNotation(notation);
}
