import { ARROW, type StoredField, type StoredType } from "@fair/core/internal";
import { NAMED_TYPES, nullableField } from "./infer-type.js";

const isNumber = ({ typeId }: StoredType): boolean => typeId === ARROW.int || typeId === ARROW.float;

/** The first type, unless the second holds more. A value that it still does not hold is refused or widens it on writing. */
function commonType(first: StoredType, second: StoredType): StoredType {
  if (first.typeId === ARROW.null) return second;
  if (first.typeId !== second.typeId) return isNumber(first) && isNumber(second) ? NAMED_TYPES.float64 : first;
  const children = first.children?.map((child, at) => commonField(child, second.children?.[at] ?? child));
  if (children?.some((child, at) => child !== first.children?.[at])) return { ...first, children };
  const isWider = (["bitWidth", "precision", "unit"] as const).some((key) => (second[key] ?? 0) > (first[key] ?? 0));
  return isWider ? second : first;
}

/** A field for the values of two files. Writing rounds to a narrow float, so the wider one must be known from the start. */
export function commonField(first: StoredField, second: StoredField): StoredField {
  const type = commonType(first.type, second.type);
  if (type === first.type && (first.nullable || !second.nullable)) return first;
  const field = [first, second].find((field) => field.type === type) ?? nullableField(first.name, type);
  return {
    ...field,
    nullable: field.nullable || first.nullable || second.nullable || first.type.typeId === ARROW.null,
  };
}
