// The bytes of a model file; docs/model-format.md describes them.
import crc32 from "crc-32";
import { FairError } from "../errors.js";
import { corruptModel, flatten, revive, type Saved } from "./saved.js";

const FORMAT_VERSION = 3;
// As in PNG, the line endings in the signature expose a transfer that converted them.
const SIGNATURE = [0x46, 0x41, 0x49, 0x52, 0x0d, 0x0a, 0x1a, 0x0a];
const FIELD = { version: 8, checksum: 12, headerBytes: 16, arrayBytes: 20 };
const PREFIX_BYTES = 24;
const MOST_HEADER_BYTES = 32 * 2 ** 20;
const MOST_BRACKETS = 2 ** 21;
export const MOST_MODEL_BYTES: number = 2 ** 31 - 1;

function checkSize(headerBytes: number, fileBytes: number): void {
  if (headerBytes <= MOST_HEADER_BYTES && fileBytes <= MOST_MODEL_BYTES) return;
  const message = "A model file may hold 2 GiB, of which 32 MiB outside typed arrays, and this model is larger.";
  throw new FairError("model-too-large", `${message} Fit on fewer rows or with a smaller learner.`);
}

/** An empty object takes 3 bytes of JSON and some 100 once parsed, so a header's size alone does not bound memory. */
function checkBrackets(header: Uint8Array): void {
  let brackets = 0;
  for (let i = 0; i < header.length; i++) if (header[i] === 0x5b || header[i] === 0x7b) brackets++;
  if (brackets <= MOST_BRACKETS) return;
  const message = "A model file may hold 2 million lists and objects, and this model has more.";
  throw new FairError("model-too-large", `${message} Use a smaller learner, or one that saves typed arrays.`);
}

/** From version 3 on, it starts from the version, so that one flipped bit cannot make that an earlier one. */
const checksumOf = (file: Uint8Array, version: number): number =>
  crc32.buf(file.subarray(FIELD.headerBytes), version < 3 ? 0 : version) >>> 0;

export function writeModelFile(content: Saved, version: number = FORMAT_VERSION): Uint8Array {
  const { tree, arrays } = flatten(content);
  const header = new TextEncoder().encode(JSON.stringify(tree));
  const arrayBytes = arrays.reduce((sum, array) => sum + array.byteLength, 0);
  const fileBytes = PREFIX_BYTES + header.length + arrayBytes;
  checkSize(header.length, fileBytes);
  checkBrackets(header);
  const file = new Uint8Array(fileBytes);
  file.set(SIGNATURE);
  let offset = PREFIX_BYTES;
  for (const part of [header, ...arrays]) {
    file.set(new Uint8Array(part.buffer, part.byteOffset, part.byteLength), offset);
    offset += part.byteLength;
  }
  const view = new DataView(file.buffer);
  view.setUint32(FIELD.version, version, true);
  view.setUint32(FIELD.headerBytes, header.length, true);
  view.setUint32(FIELD.arrayBytes, arrayBytes, true);
  view.setUint32(FIELD.checksum, checksumOf(file, version), true);
  return file;
}

function parseHeader(bytes: Uint8Array): unknown {
  checkBrackets(bytes);
  try {
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    throw corruptModel("its header is not JSON");
  }
}

/** Whether these bytes open as a model file does, as far as they go. It lets a reader of files stop early. */
export function mayStartModelFile(start: Uint8Array): boolean {
  return SIGNATURE.slice(0, start.length).every((byte, i) => start[i] === byte);
}

/** For bytes that are known to hold a whole prefix. */
export function formatVersionOf(bytes: Uint8Array | ArrayBuffer): number {
  const file = bytes instanceof ArrayBuffer ? new Uint8Array(bytes) : bytes;
  return new DataView(file.buffer, file.byteOffset).getUint32(FIELD.version, true);
}

export function readModelFile(bytes: Uint8Array | ArrayBuffer): Saved {
  const file = bytes instanceof ArrayBuffer ? new Uint8Array(bytes) : bytes;
  if (!ArrayBuffer.isView(file) || !(file.length >= SIGNATURE.length && mayStartModelFile(file))) {
    throw new FairError("not-a-model", "This is not a Fair model file. Pass the bytes that saving a model gave.");
  }
  if (file.length < PREFIX_BYTES) throw corruptModel("it is cut short");
  const view = new DataView(file.buffer, file.byteOffset, file.byteLength);
  const version = formatVersionOf(file);
  if (version > FORMAT_VERSION) {
    const message = `This model file has format version ${version}, and this release reads up to ${FORMAT_VERSION}. Upgrade Fair.`;
    throw new FairError("newer-model", message);
  }
  const headerBytes = view.getUint32(FIELD.headerBytes, true);
  const arraysStart = PREFIX_BYTES + headerBytes;
  const fileBytes = arraysStart + view.getUint32(FIELD.arrayBytes, true);
  if (file.length !== fileBytes) {
    throw corruptModel(
      `it ${file.length < fileBytes ? "is cut short, with" : "has"} ${file.length} bytes where ${fileBytes} are due`,
    );
  }
  checkSize(headerBytes, fileBytes);
  if (version < 1 || view.getUint32(FIELD.checksum, true) !== checksumOf(file, version)) {
    throw corruptModel("its checksum does not match");
  }
  return revive(parseHeader(file.subarray(PREFIX_BYTES, arraysStart)), file.subarray(arraysStart));
}
