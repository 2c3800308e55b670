// Sorts numbers by their bits, a byte at a time from the lowest.

const SIGN: u64 = u64(1) << 63;
const BYTE_VALUES: usize = 256;

/** Moves the keys into `to` in the order of one byte, keeping the order of equals. `starts` holds that byte's counts. */
function deal(from: usize, to: usize, bytes: usize, byte: usize, starts: usize): void {
  for (let at: usize = starts, next: usize = to; at < starts + 4 * BYTE_VALUES; at += 4) {
    const count: usize = load<u32>(at);
    store<u32>(at, next);
    next += 8 * count;
  }
  for (let at: usize = from; at < from + bytes; at += 8) {
    const start: usize = starts + 4 * usize(load<u8>(at + byte));
    const place: usize = load<u32>(start);
    store<u64>(place, load<u64>(at));
    store<u32>(start, place + 8);
  }
}

/** Sorts `count` doubles, none of them NaN. `spare` has room for as many, and `counts` is 8 times 256 zeros. */
export function sortNumbers(values: usize, count: usize, spare: usize, counts: usize): void {
  const bytes: usize = 8 * count;
  let some: u64 = 0;
  let all: u64 = ~some;
  for (let at: usize = values; at < values + bytes; at += 8) {
    const bits: u64 = load<u64>(at);
    // As whole numbers, these keys have the order of the doubles.
    const key: u64 = bits ^ (u64(i64(bits) >> 63) | SIGN);
    store<u64>(at, key);
    some |= key;
    all &= key;
  }
  let from: usize = values;
  let to: usize = spare;
  for (let byte: usize = 0; byte < 8; byte++) {
    // Small whole numbers differ in two or three bytes only.
    if ((((some ^ all) >> (8 * u64(byte))) & 0xff) === 0) continue;
    const starts: usize = counts + 4 * BYTE_VALUES * byte;
    for (let at: usize = from + byte; at < from + bytes; at += 8) {
      const counter: usize = starts + 4 * usize(load<u8>(at));
      store<u32>(counter, load<u32>(counter) + 1);
    }
    deal(from, to, bytes, byte, starts);
    const filled: usize = to;
    to = from;
    from = filled;
  }
  for (let at: usize = 0; at < bytes; at += 8) {
    const key: u64 = load<u64>(from + at);
    store<u64>(values + at, key ^ (u64(~i64(key) >> 63) | SIGN));
  }
}
