import type { CellKind } from './types.js';

export const MAX_PRECISION = 38;

const TYPE_NAMES: Record<CellKind, string> = {
  text: 'VARCHAR',
  number: 'NUMBER',
  float: 'FLOAT',
  boolean: 'BOOLEAN',
  date: 'DATE',
  time: 'TIME',
  timestampNtz: 'TIMESTAMP_NTZ',
  timestampLtz: 'TIMESTAMP_LTZ',
  timestampTz: 'TIMESTAMP_TZ',
  variant: 'VARIANT',
  binary: 'BINARY',
};

export function snowflakeType(kind: CellKind, precision = MAX_PRECISION, scale = 0): string {
  return kind === 'number' ? `NUMBER(${precision}, ${scale})` : TYPE_NAMES[kind];
}
