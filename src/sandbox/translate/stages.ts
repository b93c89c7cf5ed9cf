import type { Expr, Ordering, Select } from '../syntax/ast.js';
import { unsupported } from '../syntax/errors.js';
import { numberType } from '../syntax/types.js';
import { findCalls, findWindows } from '../syntax/walk.js';
import { translateValue } from './expression.js';
import { aliased, columnAt, selectList } from './projection.js';
import type { Joined, Scope } from './scope.js';
import { type Typed, typed } from './typed.js';

// DuckDB cannot nest window functions, so a query that would is run in stages.

/** The rows that a SELECT reads, with the calls that are already computed for each. */
export interface Input {
  readonly from: Joined | undefined;
  readonly computed: ReadonlyMap<Expr, Typed>;
}

export const ROW_NUMBER = typed('row_number() OVER ()', numberType(19));

/** The same rows as one subquery, with more values for each. `tail` is a clause that follows FROM. */
export function withValues(
  from: Joined | undefined,
  values: readonly Typed[],
  scope: Scope,
  tail: string = '',
): { from: Joined; values: Typed[] } {
  const alias = scope.newAlias();
  const columns = from?.columns ?? [];
  const all = [...columns.map((column) => column.value), ...values];
  const moved = ({ type }: Typed, index: number): Typed => typed(`${alias}.${columnAt(index)}`, type);
  const rows = `SELECT ${selectList(all.map((value) => value.sql))}${from ? ` FROM ${from.sql}` : ''}${tail}`;
  return {
    from: {
      sql: `(${rows}) AS ${aliased(alias, all)}`,
      columns: columns.map((column, index) => ({ ...column, value: moved(column.value, index) })),
    },
    values: values.map((value, index) => moved(value, columns.length + index)),
  };
}

function staged(input: Input, added: ReadonlyMap<Expr, Typed>, scope: Scope, tail?: string): Input {
  const all = [...input.computed, ...added];
  const { from, values } = withValues(
    input.from,
    all.map(([, value]) => value),
    scope,
    tail,
  );
  return { from, computed: new Map(all.map(([call, value], index) => [call, values[index] ?? value])) };
}

/** SEQ4 and its like number the rows before WHERE, and can stand anywhere that a column can. */
export function withSequences(input: Input, select: Select, orderBy: readonly Ordering[], scope: Scope): Input {
  const calls = findCalls([{ ...select, from: undefined }, orderBy], /^SEQ[1248]$/);
  if (calls.length === 0) return input;
  return staged(input, new Map(calls.map((call) => [call, translateValue(call, scope)])), scope);
}

/** The window functions inside CONDITIONAL_TRUE_EVENT, which is the only one that may hold others. */
export function innerWindows({ items, qualify, groupBy }: Select, orderBy: readonly Ordering[]): Expr[] {
  const events = findCalls([items, qualify, orderBy], /^CONDITIONAL_TRUE_EVENT$/);
  const windows = findWindows(events.map(({ args, over }) => [args, over]));
  if (windows.length > 0 && groupBy) throw unsupported('conditional events that look back in a query with GROUP BY');
  return windows;
}

export function withWindows(input: Input, windows: readonly Expr[], where: string, scope: Scope): Input {
  return staged(input, new Map(windows.map((call) => [call, translateValue(call, scope)])), scope, where);
}
