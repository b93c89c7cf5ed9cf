import type { Result, Value } from '../sandbox/index.js';

/** Each row as an object, by column name. */
export function recordsOf({ columns, rows }: Result): Record<string, Value>[] {
  return rows.map((row) => Object.fromEntries(columns.map((column, at) => [column.name, row[at] ?? null])));
}

/** A value as a person reads it in a result. */
export function showValue(value: Value | undefined): string {
  return typeof value === 'string' ? value : value === null || value === undefined ? 'NULL' : JSON.stringify(value);
}
