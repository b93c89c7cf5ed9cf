import type { Ordering } from '../syntax/ast.js';
import { keyOf } from './convert/keys.js';
import { stored, type Typed } from './typed.js';

export interface SortKey extends Omit<Ordering, 'value'> {
  readonly value: Typed;
}

export function direction({ descending, nulls }: Omit<SortKey, 'value'>): string {
  return `${descending ? 'DESC' : 'ASC'} NULLS ${nulls ?? (descending ? 'FIRST' : 'LAST')}`;
}

export function sortSql(key: SortKey): string {
  const { value } = key;
  // DuckDB reads a bare number as a position and refuses a bare string.
  const sql =
    value.constant !== undefined || value.type.kind === 'null'
      ? stored(value.sql, value.type).sql
      : keyOf(value, 'order');
  return `${sql} ${direction(key)}`;
}

/** ` ORDER BY ...`, or nothing. */
export function orderClause(keys: readonly string[]): string {
  return keys.length > 0 ? ` ORDER BY ${keys.join(', ')}` : '';
}
