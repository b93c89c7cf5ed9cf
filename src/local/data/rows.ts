import { pipeline } from 'node:stream/promises';
import { CsvError, parse, type Options } from 'csv-parse';
import { parse as parseNow } from 'csv-parse/sync';
import { inputError } from '../input-error.js';
import { dialect, isBlank, lineBreaks, type RawRecord } from './dialect.js';
import { readText } from './encoding.js';
import type { Layout } from './layout.js';
import { MAX_ROW_BYTES } from './limits.js';
import type { Note } from './types.js';

/** An empty unquoted cell is null. */
export type Row = readonly (string | null)[];

const DOS_END_OF_FILE = '\x1a';

/** Streams the rows below the header to `visit`, each exactly as wide as the header. */
export async function readRows(layout: Layout, note: Note, visit: (row: Row, line: number) => void): Promise<void> {
  const { file, line: headerLine, cells: headers } = layout.header;
  const options = { ...dialect(layout.delimiter), ltrim: layout.spaced, max_record_size: MAX_ROW_BYTES };
  const emptyRows = { count: 0, first: 0 };
  let blankLines: number[] = [];
  let line = 1;

  const take = (found: RawRecord): void => {
    const start = line;
    line += lineBreaks(found.raw);
    if (start <= headerLine || found.raw.trimEnd() === DOS_END_OF_FILE) return;
    const row = withNulls(found, options);
    const blank = row.every(isBlank) && !(headers.length === 1 && row[0] !== null);
    if (blank && headers.length === 1) {
      blankLines.push(start);
    } else if (blank) {
      if (row.length > 1 && emptyRows.count++ === 0) emptyRows.first = start;
    } else {
      // With one column, a blank line between rows is the only way that an export can write NULL.
      for (const at of blankLines) visit([null], at);
      blankLines = [];
      visit(fitted(row, layout, start), start);
    }
  };

  const parser = parse(options).on('data', (found: RawRecord) => {
    try {
      if (!parser.destroyed) take(found);
    } catch (error) {
      parser.destroy(error as Error);
    }
  });
  try {
    await pipeline(readText(file, layout.encoding), parser);
  } catch (error) {
    throw error instanceof CsvError ? unreadable(error, file, line) : error;
  }
  if (emptyRows.count > 0) {
    note(`${file}:${emptyRows.first} has no value in any cell. Such rows were left out: ${emptyRows.count} in all.`);
  }
}

/** csv-parse tells of quoting only through `cast`, which is ten times slower, so only a row that needs it pays. */
function withNulls({ record, raw }: RawRecord, options: Options): Row {
  if (!record.includes('')) return record;
  if (!raw.includes('""')) return record.map((cell) => (cell === '' ? null : cell));
  const cast: Options['cast'] = (cell, { quoting }) => (cell === '' && !quoting ? null : cell);
  return parseNow(raw, { ...options, raw: false, cast })[0] ?? record;
}

function fitted(row: Row, { header }: Layout, line: number): Row {
  const width = header.cells.length;
  if (row.length === width) return row;
  const spare = row.length > width ? row.slice(width) : header.cells.slice(row.length);
  if (spare.every(isBlank)) return Array.from(header.cells, (_, at) => row[at] ?? null);
  throw inputError({
    file: header.file,
    line,
    column: Math.min(row.length, width) + 1,
    code: 'bad-row',
    message: `The header on line ${header.line} has ${width} cells, and this row has ${row.length}.`,
    fix:
      row.length > width
        ? 'Put double quotes round a cell that holds the delimiter, or name the delimiter with --delimiter.'
        : 'Add the missing cells, or remove the line if it is a note or a total.',
  });
}

function unreadable(error: CsvError, file: string, line: number): Error {
  const fix = 'Close the quote, and write a quote inside a quoted cell twice.';
  if (error.code === 'CSV_MAX_RECORD_SIZE') {
    const message = `This row is over the limit of ${MAX_ROW_BYTES} bytes, or a quote in it is never closed.`;
    return inputError({ file, line, code: 'too-large', message, fix: `Shorten the row. ${fix}` });
  }
  const message = error.code === 'CSV_QUOTE_NOT_CLOSED' ? 'A quote in this row is never closed.' : `${error.message}.`;
  return inputError({ file, line, code: 'bad-row', message, fix });
}
