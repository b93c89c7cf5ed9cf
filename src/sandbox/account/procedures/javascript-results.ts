import type { Result, ResultColumn } from '../../api.js';
import { isTimestamp, type SqlType } from '../../syntax/types.js';
import type { TypedValue } from '../context.js';
import { bareTypeName } from '../relation.js';
import type { Realm } from './javascript-realm.js';
import { asString, toJavaScript } from './javascript-values.js';

type Fail = (message: string) => Error;

const KINDS: Readonly<Record<string, readonly SqlType['kind'][]>> = {
  Text: ['text'],
  Array: ['array'],
  Binary: ['binary'],
  Boolean: ['boolean'],
  Date: ['date'],
  Number: ['number', 'float'],
  Object: ['object'],
  Time: ['time'],
  Timestamp: ['timestamp_ntz', 'timestamp_ltz', 'timestamp_tz'],
  Variant: ['variant'],
};

/** The methods of a Statement that describe its result. */
export function describeResult(executed: () => Result, fail: Fail): object {
  const column = (key: unknown): ResultColumn => locate(executed(), key, fail);
  const counted = (heading: string) => (): number => {
    const { columns, rows } = executed();
    return Number(rows[0]?.[columns.findIndex(({ name }) => name === `number of ${heading}`)] ?? 0);
  };
  const tests = Object.entries(KINDS).map(
    ([name, kinds]) => [`isColumn${name}`, (key: unknown) => kinds.includes(column(key).type.kind)] as const,
  );
  return {
    ...shared(executed, fail),
    ...Object.fromEntries(tests),
    getColumnName: (key: unknown) => column(key).name,
    getColumnType: (key: unknown) => javaScriptType(column(key).type),
    getColumnScale(key: unknown) {
      const { type } = column(key);
      return type.kind === 'number' ? type.scale : 0;
    },
    getNumRowsInserted: counted('rows inserted'),
    getNumRowsUpdated: counted('rows updated'),
    getNumRowsDeleted: counted('rows deleted'),
    getNumDuplicateRowsUpdated: counted('multi-joined rows updated'),
  };
}

export function resultSet(result: Result, realm: Realm, timeZone: string, fail: Fail): object {
  let position = -1;
  function cell(key: unknown): TypedValue {
    if (position < 0 || result.rows.length === 0) throw fail('ResultSet is empty or not prepared, call next() first.');
    const { type, index } = locate(result, key, fail);
    return { type, value: result.rows[position]?.[index] ?? null };
  }
  const set = {
    ...shared(() => result, fail),
    next: () => ++position < result.rows.length,
    getColumnValue: (key: unknown) => toJavaScript(cell(key), realm, timeZone),
    getColumnValueAsString: (key: unknown) => asString(cell(key)),
  };
  for (const { name } of result.columns) {
    if (!(name in set)) Object.defineProperty(set, name, { get: () => set.getColumnValue(name) });
  }
  return set;
}

function shared(executed: () => Result, fail: Fail): object {
  return {
    getQueryId: () => executed().queryId,
    getRowCount: () => executed().rows.length,
    getColumnCount: () => executed().columns.length,
    getNumRowsAffected: () => executed().rowsAffected ?? 0,
    getColumnSqlType: (key: unknown) => bareTypeName(locate(executed(), key, fail).type),
  };
}

/** By exact name, or by position from 1. */
function locate({ columns }: Result, key: unknown, fail: Fail): ResultColumn & { readonly index: number } {
  const index = typeof key === 'number' ? key - 1 : columns.findIndex(({ name }) => name === key);
  const column = columns[index];
  if (!column) throw fail(`Given column name/index does not exist: ${String(key)}`);
  return { ...column, index };
}

function javaScriptType(type: SqlType): string {
  if (isTimestamp(type) || type.kind === 'date') return 'date';
  if (type.kind === 'number' || type.kind === 'float') return 'number';
  if (type.kind === 'text' || type.kind === 'time') return 'string';
  return type.kind === 'boolean' ? 'boolean' : 'object';
}
