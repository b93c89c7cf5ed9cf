import type { Options } from 'csv-parse';

/** What csv-parse gives for each record under `dialect`. */
export interface RawRecord {
  readonly record: string[];
  readonly raw: string;
}

export const LINE_BREAK = /\r\n|\n|\r/;

/** Any line ending, a quote inside a bare cell (`5" disk`), and rows of any length, which we judge ourselves. */
export function dialect(delimiter: string): Options {
  return { delimiter, record_delimiter: ['\r\n', '\n', '\r'], relax_quotes: true, relax_column_count: true, raw: true };
}

export function lineBreaks(text: string): number {
  return text.split(LINE_BREAK).length - 1;
}

export function isBlank(cell: string | null): boolean {
  return cell === null || cell.trim() === '';
}
