import type { Expr } from '../syntax/ast.js';
import { compilationError } from '../syntax/errors.js';
import { typeName } from '../syntax/types.js';
import { cast } from './convert/cast.js';
import { isCoercible } from './convert/coerce.js';
import type { Environment, StoredTable, TableColumn } from './environment.js';
import { translateValue } from './expression.js';
import { NULL } from './literals.js';
import { raise } from './runtime-errors.js';
import { invalidIdentifier, rootScope, type Scope } from './scope.js';
import { type Typed, typed } from './typed.js';

export function coerceTo(value: Typed, { name, type }: TableColumn, zone: string): Typed {
  if (isCoercible(value.type, type)) return cast(value, type, zone);
  const detail = `expecting ${typeName(type)} but got ${typeName(value.type)} for column ${name}`;
  throw compilationError('002023', '22000', `Expression type does not match column data type, ${detail}`);
}

/** The value as the column stores it. */
export function assign(value: Typed, column: TableColumn, zone: string): Typed {
  const coerced = coerceTo(value, column, zone);
  if (!column.notNull) return coerced;
  return typed(
    `coalesce(${coerced.sql}, ${raise('100072', '22000', 'NULL result in a non-nullable column')})`,
    column.type,
  );
}

export function defaultOf(column: TableColumn, env: Environment): Typed {
  return column.default ? translateValue(column.default, rootScope(env)) : NULL;
}

export function valueOrDefault(expr: Expr, column: TableColumn, scope: Scope): Typed {
  return expr.kind === 'default' ? defaultOf(column, scope.env) : translateValue(expr, scope);
}

/** The named columns in the order given, or all of them if none is named. */
export function targetColumns(table: StoredTable, names: readonly string[]): readonly TableColumn[] {
  if (names.length === 0) return table.columns;
  return names.map((name, index) => {
    const column = table.columns.find((candidate) => candidate.name === name);
    if (!column) throw invalidIdentifier([name]);
    if (names.indexOf(name) < index) throw compilationError('002025', '42S21', `duplicate column name '${name}'`);
    return column;
  });
}

export function checkWidth(columns: readonly TableColumn[], width: number): void {
  if (width === columns.length) return;
  const detail = `Insert value list does not match column list expecting ${columns.length} but got ${width}`;
  throw compilationError('002020', '21S01', detail);
}

/** A value for every column of the table: the one given, or else its default. */
export function wholeRow(
  table: StoredTable,
  given: readonly TableColumn[],
  values: readonly Typed[],
  env: Environment,
): string[] {
  checkWidth(given, values.length);
  return table.columns.map(
    (column) => assign(values[given.indexOf(column)] ?? defaultOf(column, env), column, env.timeZone).sql,
  );
}
