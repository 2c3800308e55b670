import crc32 from "crc-32";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { refusal } from "../../testing/refusal.js";
import { isFairError } from "../errors.js";
import { readModelFile, writeModelFile } from "./container.js";

const RUNS = { seed: 1, numRuns: 300 };
const key = fc.oneof(
  fc.string({ maxLength: 3 }),
  fc.constantFrom("$", "$$a", "$array", "$number", "length", "__proto__"),
);
const typed = [
  fc.float64Array,
  fc.float32Array,
  fc.int32Array,
  fc.uint32Array,
  fc.int16Array,
  fc.uint16Array,
  fc.int8Array,
  fc.uint8Array,
];
const { content } = fc.letrec((tie) => ({
  content: fc.oneof(
    { maxDepth: 4 },
    fc.oneof(fc.constantFrom(null, true, -0, Number.NaN, "\ud800"), fc.double(), fc.string({ unit: "binary" })),
    fc.oneof(...typed.map((array) => array({ maxLength: 5 }))),
    fc.array(tie("content"), { maxLength: 4 }),
    fc.array(fc.tuple(key, tie("content")), { maxLength: 4 }).map(Object.fromEntries),
  ),
}));

/** A file with a correct checksum around any header, built from the format's description. */
function forge(header, arrays = [], version = 1) {
  const text = Buffer.from(header);
  const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
  const body = Buffer.concat([words(text.length, arrays.length), text, Buffer.from(arrays)]);
  return Buffer.concat([
    Buffer.from("FAIR\r\n\x1a\n"),
    words(version, crc32.buf(body, version < 3 ? 0 : version)),
    body,
  ]);
}

const nest = (depth) => `${"[".repeat(depth)}${"]".repeat(depth)}`;

describe("a round trip", () => {
  test("keeps any content, wherever its bytes lie in a buffer", () => {
    const keeps = (value) => {
      const file = writeModelFile(value);
      expect(readModelFile(file.buffer)).toEqual(value);
      expect(readModelFile(Buffer.concat([Buffer.of(0), file]).subarray(1))).toEqual(value);
    };
    fc.assert(fc.property(content, keeps), RUNS);
  });

  test("writes the documented bytes", () => {
    const file = writeModelFile({ a: Uint16Array.of(9, 258, 9).subarray(1, 2), b: undefined });
    expect(Buffer.from(file)).toEqual(forge('{"a":{"$array":"u16","length":1}}', [2, 1], 3));
  });

  test("shares no memory with the file", () => {
    const file = Buffer.from(writeModelFile(Uint8Array.of(1, 2)));
    const read = readModelFile(file);
    file.fill(0);
    expect(read).toEqual(Uint8Array.of(1, 2));
  });

  const cycle = {};
  cycle.self = cycle;
  test.each([[() => 1], [new Map()], [new Date(0)], [1n], [new BigInt64Array(1)], [cycle]])(
    "refuses what it would lose (%#)",
    (value) => {
      expect(() => writeModelFile({ value })).toThrow(refusal("unsavable-model"));
    },
  );
});

describe("a damaged file is refused", () => {
  const file = writeModelFile({ name: "model", values: Float64Array.of(1, 2, 3) });

  test("when cut at any length, or extended", () => {
    for (let length = 0; length < file.length; length++) {
      const expected = length < 8 ? refusal("not-a-model") : refusal("corrupt-model", /cut short/);
      expect(() => readModelFile(file.subarray(0, length))).toThrow(expected);
    }
    expect(() => readModelFile(Uint8Array.of(...file, 10))).toThrow(refusal("corrupt-model"));
  });

  test("when any one bit is flipped", () => {
    for (let bit = 0; bit < 8 * file.length; bit++) {
      const damaged = file.with(bit >> 3, file[bit >> 3] ^ (1 << (bit & 7)));
      expect(() => readModelFile(damaged)).toThrow(expect.objectContaining({ name: "FairError" }));
    }
  });

  test.each([
    ["a newer version", forge("1", [], 4), "newer-model", /version 4.*Upgrade/],
    ["a path", "model.fair", "not-a-model", /bytes/],
    ["nothing", undefined, "not-a-model", /bytes/],
    ["a header that is not JSON", forge("{"), "corrupt-model", /not JSON/],
    ["deep nesting", forge(nest(100_000)), "corrupt-model", /nested|not JSON/],
    ["millions of objects", forge(`[${"{},".repeat(2 ** 21)}0]`), "model-too-large", /2 million/],
    ["an outsize header", forge(" ".repeat(2 ** 25 + 1)), "model-too-large", /32 MiB/],
    ["a huge array", forge('{"$array":"f64","length":1e15}'), "corrupt-model", /past the end/],
    ["a negative length", forge('{"$array":"u8","length":-1}'), "corrupt-model", /past the end/],
    ["an inherited type name", forge('{"$array":"constructor","length":0}'), "corrupt-model", /unknown type/],
    ["a number that is none", forge('{"$number":"soon"}'), "corrupt-model", /number/],
    ["spare bytes", forge("1", [0]), "corrupt-model", /no array/],
  ])("with %s", (_, bytes, code, message) => {
    expect(() => readModelFile(bytes)).toThrow(refusal(code, message));
  });

  test("with no error but our own, whatever its header says", () => {
    const marker = fc.record({
      $array: fc.oneof(fc.constant("u16"), fc.jsonValue()),
      length: fc.oneof(fc.nat(3), fc.jsonValue()),
    });
    const isHandled = (header, bytes) => {
      try {
        return readModelFile(forge(JSON.stringify(header), bytes)) !== undefined;
      } catch (error) {
        return isFairError(error);
      }
    };
    fc.assert(
      fc.property(fc.array(fc.oneof(marker, fc.jsonValue())), fc.uint8Array({ maxLength: 4 }), isHandled),
      RUNS,
    );
  });
});
