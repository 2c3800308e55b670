/** An array that the caller has laid out, after its length and before a few spare bytes. Nothing checks an index. */
@unmanaged
export class List<Item> {
  @inline
  get length(): i32 {
    return load<i32>(changetype<usize>(this) - 4);
  }

  @inline
  address(index: i32): usize {
    return changetype<usize>(this) + usize(index) * sizeof<Item>();
  }

  /** The items from `index` on, which have no length. */
  @inline
  from(index: i32): List<Item> {
    return changetype<List<Item>>(this.address(index));
  }

  @inline
  @operator("[]")
  get(index: i32): Item {
    return load<Item>(this.address(index));
  }

  @inline
  @operator("[]=")
  set(index: i32, item: Item): void {
    store<Item>(this.address(index), item);
  }
}

/** Adds to the four floats at an address. */
export function addFour(at: usize, added: v128): void {
  v128.store(at, f32x4.add(v128.load(at), added));
}

export function sumOfFour(four: v128): f32 {
  const halves: v128 = f32x4.add(four, f32x4.shuffle(four, four, 2, 3, 0, 1));
  return f32x4.extract_lane(halves, 0) + f32x4.extract_lane(halves, 1);
}

/** `min` and `max` must check for NaN and for −0, which hot loops pay for. */
export function clamp(value: f64, least: f64, most: f64): f64 {
  return f64x2.extract_lane(f64x2.pmin(f64x2.pmax(f64x2.splat(value), f64x2.splat(least)), f64x2.splat(most)), 0);
}
