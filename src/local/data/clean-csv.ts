import { closeSync, openSync, statSync, writeFileSync } from 'node:fs';
import { inputError } from '../input-error.js';
import { isBlank } from './dialect.js';
import { nameColumns } from './headers.js';
import { detectLayout } from './layout.js';
import { MAX_CSV_BYTES } from './limits.js';
import { declaredReadings, inferredReadings } from './readings.js';
import { readRows, type Row } from './rows.js';
import { settleColumns, type SettledColumn, type SurveyedColumn } from './settle.js';
import { Survey } from './survey.js';
import type { DeclaredColumn, Note, ReadOptions } from './types.js';

export interface CsvJob {
  readonly source: string;
  readonly target: string;
  readonly declared: readonly DeclaredColumn[];
  /** For a time without an offset, in a column that names no zone. */
  readonly timeZone: string;
  readonly options: ReadOptions;
  readonly note: Note;
}

const FLUSH_AT = 1 << 18;

/**
 * Copies a CSV file as people save it to one as Snowflake writes it, and gives each column's name and type.
 * The first pass copies cells as they are while it studies them; a second is needed only to respell some.
 */
export async function cleanCsv(job: CsvJob): Promise<{ name: string; type: string }[]> {
  const { source, target, declared, options, note } = job;
  refuseTooLarge(source);
  const declaredNames = declared.map((column) => column.name);
  const layout = detectLayout(source, declaredNames, options, note);
  const names = nameColumns(layout.header, declaredNames);
  const columns = names.map((name, at) => startSurvey(job, name, at));
  const nulls = new Set(options.nulls);
  const withNulls = (row: Row): Row =>
    nulls.size === 0 ? row : row.map((cell) => (cell === null || nulls.has(cell.trim()) ? null : cell));

  let sawNull = false;
  await writeCsv(target, names, (write) =>
    readRows(layout, note, (written, line) => {
      const row = withNulls(written);
      row.forEach((cell, at) => (cell === null ? (sawNull = true) : columns[at]?.survey.see(cell, line)));
      write(row);
    }),
  );

  // A delimiter at the end of each line makes a column with neither a name nor a value.
  const kept = columns.filter(({ at, survey }) => survey.filled > 0 || !isBlank(layout.header.cells[at] ?? ''));
  const settled = settleColumns(kept, layout, note);
  if (kept.length < columns.length || settled.some((column) => !column.verbatim)) {
    const keptNames = kept.map((column) => column.name);
    const alreadyNoted = (): void => undefined;
    await writeCsv(target, keptNames, (write) =>
      readRows(layout, alreadyNoted, (row) => write(respell(withNulls(row), settled))),
    );
  }
  const emptyText = settled.find(({ at, reading }) => reading.kind === 'text' && columns[at]?.survey.sawEmpty);
  if (emptyText !== undefined && !sawNull) {
    note(`${source} has "" in ${emptyText.name}, which is empty text. If the file writes NULL so, pass --null "".`);
  }
  return settled.map(({ name, type }) => ({ name, type }));
}

function startSurvey({ declared, timeZone, options }: CsvJob, name: string, at: number): SurveyedColumn {
  const column = declared.find((each) => each.name === name) ?? { name, kind: 'any' };
  const readings =
    column.kind === 'any'
      ? inferredReadings(timeZone, options)
      : declaredReadings(column.kind, column.timeZone ?? timeZone, options);
  return { ...column, at, survey: new Survey(readings) };
}

function respell(row: Row, columns: readonly SettledColumn[]): Row {
  return columns.map(({ at, reading, verbatim }) => {
    const cell = row[at] ?? null;
    if (cell === null || verbatim) return cell;
    return isBlank(cell) ? null : (reading.read(cell.trim()) ?? cell);
  });
}

async function writeCsv(path: string, header: Row, fill: (write: (row: Row) => void) => Promise<void>): Promise<void> {
  const file = openSync(path, 'w');
  let pending = '';
  const write = (row: Row): void => {
    pending += row.map((cell) => (cell === null ? '' : `"${cell.replaceAll('"', '""')}"`)).join(',') + '\n';
    if (pending.length < FLUSH_AT) return;
    writeFileSync(file, pending);
    pending = '';
  };
  try {
    write(header);
    await fill(write);
    writeFileSync(file, pending);
  } finally {
    closeSync(file);
  }
}

function refuseTooLarge(file: string): void {
  if (statSync(file).size <= MAX_CSV_BYTES) return;
  throw inputError({
    file,
    code: 'too-large',
    message: `A CSV file may be at most ${MAX_CSV_BYTES / 1024 ** 3} GiB.`,
    fix: 'Export a sample, or Parquet, which is read in place at any size.',
  });
}
