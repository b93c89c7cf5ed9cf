import type { SqlType } from '../syntax/types.js';

/** What translated SQL assumes of every DuckDB connection. */
export const ENGINE_SETTINGS: readonly string[] = [
  "SET TimeZone = 'UTC'",
  "SET default_null_order = 'nulls_last_on_asc_first_on_desc'",
  'SET ieee_floating_point_ops = false',
];

const STORAGE = {
  null: 'VARCHAR',
  text: 'VARCHAR',
  float: 'DOUBLE',
  boolean: 'BOOLEAN',
  binary: 'BLOB',
  date: 'DATE',
  time: 'TIME',
  timestamp_ntz: 'TIMESTAMP',
  timestamp_ltz: 'TIMESTAMPTZ',
  timestamp_tz: 'STRUCT(instant TIMESTAMPTZ, minutes INTEGER)',
  variant: 'JSON',
  object: 'JSON',
  array: 'JSON',
} as const;

/** The DuckDB type that holds a Snowflake type. */
export function storageType(type: SqlType): string {
  return type.kind === 'number' ? `DECIMAL(${type.precision},${type.scale})` : STORAGE[type.kind];
}

/** A quoted DuckDB name. DuckDB ignores case even in quotes, so lower-case letters are marked. */
export function encodeIdentifier(name: string): string {
  // A column of that name would hide DuckDB's own, by which rows are changed.
  if (name === 'ROWID') return '"ROWID^"';
  const marked = name.replace(/[a-z^]/g, '^$&').replaceAll('\0', '^0');
  return `"${marked.replaceAll('"', '""') || '^'}"`;
}

/** A DuckDB string literal. */
export function quote(text: string): string {
  const literal = `'${text.replaceAll("'", "''")}'`;
  return text.includes('\0') ? `(${literal.replaceAll('\0', "' || chr(0) || '")})` : literal;
}
