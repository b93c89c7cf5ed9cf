import { isAscii } from 'node:buffer';
import { closeSync, openSync, readSync } from 'node:fs';
import { inputError } from '../input-error.js';
import type { Note } from './types.js';

const CHUNK_BYTES = 64 * 1024;

const MARKS = [
  { hex: 'fffe0000', refused: 'UTF-32 text' },
  { hex: '0000feff', refused: 'UTF-32 text' },
  { hex: 'efbbbf', encoding: 'utf-8' },
  { hex: 'fffe', encoding: 'utf-16le' },
  { hex: 'feff', encoding: 'utf-16be' },
  { hex: '504b0304', refused: 'a workbook or a zip archive' },
  { hex: 'd0cf11e0', refused: 'an Excel workbook' },
  { hex: '1f8b', refused: 'a gzip archive' },
  { hex: '5041523115', refused: 'a Parquet file' },
];

function* readChunks(path: string): Generator<Buffer> {
  const file = openSync(path, 'r');
  try {
    for (;;) {
      const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
      const size = readSync(file, chunk);
      if (size === 0) return;
      yield chunk.subarray(0, size);
    }
  } finally {
    closeSync(file);
  }
}

/** The text of a file, piece by piece and without its byte-order mark. */
export function* readText(path: string, encoding: string): Generator<string> {
  const decoder = new TextDecoder(encoding, { fatal: true });
  try {
    for (const chunk of readChunks(path)) yield decoder.decode(chunk, { stream: true });
    yield decoder.decode();
  } catch (error) {
    if (!isBadBytes(error)) throw error;
    throw inputError({
      file: path,
      line: lineOfBadBytes(path, encoding),
      code: 'bad-encoding',
      message: `This line holds bytes that are not ${encoding} text.`,
      fix: 'Save the file as UTF-8, or name its encoding with --encoding.',
    });
  }
}

/** A byte-order mark decides; then the user's word; then the bytes themselves. */
export function detectEncoding(path: string, named: string | undefined, note: Note): string {
  const [head = Buffer.alloc(0)] = readChunks(path);
  const mark = MARKS.find(({ hex }) => head.toString('hex', 0, 8).startsWith(hex));
  if (mark?.refused !== undefined) {
    throw inputError({
      file: path,
      code: 'bad-encoding',
      message: `This is ${mark.refused}.`,
      fix: 'Save it as plain UTF-8 text.',
    });
  }
  const known = mark?.encoding ?? named ?? unmarkedUtf16(head);
  if (known !== undefined) return known;
  if (!isSingleByte(path)) return 'utf-8';
  note(`${path} is not UTF-8, and was read as Windows-1252. If it is something else, pass --encoding.`);
  return 'windows-1252';
}

function unmarkedUtf16(head: Buffer): string | undefined {
  const sample = head.subarray(0, 200);
  const zeros = (parity: number): number => sample.filter((byte, at) => byte === 0 && at % 2 === parity).length;
  if (zeros(1) > sample.length / 4) return 'utf-16le';
  return zeros(0) > sample.length / 4 ? 'utf-16be' : undefined;
}

/** A file in which most other characters are UTF-8 is a damaged UTF-8 file, which another encoding would garble. */
function isSingleByte(path: string): boolean {
  const decoder = new TextDecoder('utf-8');
  let [good, bad] = [0, 0];
  for (const chunk of readChunks(path)) {
    if (isAscii(chunk)) continue;
    const text = decoder.decode(chunk, { stream: true });
    good += text.match(/[\u0080-\ufffc]/g)?.length ?? 0;
    bad += text.match(/\ufffd/g)?.length ?? 0;
    if (chunk.includes('\ufffd')) return false;
  }
  return bad + decoder.decode().length > good * 10;
}

function isBadBytes(error: unknown): boolean {
  return error instanceof Error && 'code' in error && error.code === 'ERR_ENCODING_INVALID_ENCODED_DATA';
}

function lineOfBadBytes(path: string, encoding: string): number {
  const decoder = new TextDecoder(encoding);
  let line = 1;
  for (const chunk of readChunks(path)) {
    const [before = '', after] = decoder.decode(chunk, { stream: true }).split('\ufffd', 2);
    line += before.split('\n').length - 1;
    if (after !== undefined) break;
  }
  return line;
}
