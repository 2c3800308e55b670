/** Whether this is an array or a typed array whose items all pass, and of the given length if there is one. */
export function isListOf<Item>(
  list: ArrayLike<Item> | undefined,
  accepts: (item: Item, index: number) => boolean,
  length?: number,
): boolean {
  if (!Array.isArray(list) && !(ArrayBuffer.isView(list) && "length" in list)) return false;
  return (length ?? list.length) === list.length && (list as Item[]).every(accepts);
}
