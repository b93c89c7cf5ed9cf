import type { Cursor } from '../cursor.js';
import { parseDataType } from '../data-type.js';
import { compilationError } from '../errors.js';
import type { SqlType } from '../types.js';

export interface TableParameter {
  readonly name: string;
  readonly columns: readonly { readonly name: string; readonly type: SqlType }[];
}

export interface MetricDefinition {
  readonly tables: readonly TableParameter[];
  readonly returns: SqlType;
  readonly comment?: string;
  readonly body: string;
}

/** What follows the name in CREATE DATA METRIC FUNCTION. */
export function parseMetricDefinition(cursor: Cursor): MetricDefinition {
  const tables = cursor.parenthesized(() => (cursor.at(')') ? [] : cursor.list(parseTableParameter)));
  if (tables.length < 1 || tables.length > 2) throw notTables();
  cursor.expect('RETURNS');
  const returns = parseDataType(cursor);
  if (returns.kind !== 'number') throw compilationError('001003', '42000', 'Data metric function must return NUMBER.');
  if (!cursor.accept('NOT', 'NULL')) cursor.accept('NULL');
  cursor.accept('LANGUAGE', 'SQL');
  const comment = cursor.accept('COMMENT', '=') ? cursor.string() : undefined;
  cursor.expect('AS');
  return { tables, returns, comment, body: cursor.string() };
}

/** `(TABLE(type, ...), ...)`, which tells the overloads of a function apart. */
export function parseMetricSignature(cursor: Cursor): SqlType[][] {
  return cursor.parenthesized(() =>
    cursor.list(() => {
      cursor.expect('TABLE');
      return cursor.parenthesized(() => cursor.list(parseDataType));
    }),
  );
}

function parseTableParameter(cursor: Cursor): TableParameter {
  const name = cursor.identifier();
  if (!cursor.accept('TABLE')) throw notTables();
  const column = (): TableParameter['columns'][number] => ({ name: cursor.identifier(), type: parseDataType(cursor) });
  return { name, columns: cursor.parenthesized(() => cursor.list(column)) };
}

function notTables(): Error {
  const detail = 'Invalid number of arguments. Data metric function accepts only one or two table arguments';
  return compilationError('001003', '42000', detail);
}
