import type { Expr, Query } from '../syntax/ast.js';
import { compilationError } from '../syntax/errors.js';
import { commonType } from './convert/coerce.js';
import { comparable } from './convert/keys.js';
import type { TranslatedQuery } from './environment.js';
import { invalidInValues, rowOf } from './expression.js';
import { containsAggregate } from './call.js';
import { NULL } from './literals.js';
import { positional, projection } from './projection.js';
import { translateSubquery } from './query.js';
import { innerScope, type Scope, unsupportedSubquery } from './scope.js';
import { condition, type Typed, typed } from './typed.js';

function hasLimit({ limit, body }: Query): boolean {
  return limit !== undefined || (body.kind === 'select' && body.top !== undefined);
}

function isOneAggregateRow({ body }: Query): boolean {
  if (body.kind !== 'select' || body.groupBy) return false;
  return !body.from || body.items.some((item) => containsAggregate(item.value));
}

/** DuckDB runs correlated subqueries that Snowflake refuses: those with a LIMIT, and scalar ones that may have two rows. */
function translateNested(query: Query, scope: Scope, use: 'scalar' | 'exists' | 'in', width?: number): TranslatedQuery {
  if (scope.inValues) throw invalidInValues('subquery');
  const inner = innerScope(scope);
  const translated = translateSubquery(query, inner);
  if (inner.outer.crossed && (hasLimit(query) || (use === 'scalar' && !isOneAggregateRow(query))))
    throw unsupportedSubquery();
  const isRestricted = use === 'in' || (use === 'exists' && inner.outer.crossed);
  if (isRestricted && scope.underOr && scope.env.refusesSubqueriesUnderOr) throw unsupportedSubquery();
  if (width !== undefined && translated.columns.length !== width) {
    const detail = `The subquery has ${translated.columns.length} columns where ${width} were expected.`;
    throw compilationError('001044', '42P13', detail);
  }
  return translated;
}

export function scalarSubquery(query: Query, scope: Scope): Typed {
  const { sql, columns } = translateNested(query, scope, 'scalar', 1);
  return typed(`(${sql})`, columns[0]?.type ?? NULL.type);
}

export function exists(query: Query, scope: Scope): Typed {
  return condition(`EXISTS (${translateNested(query, scope, 'exists').sql})`);
}

export function quantified(expr: Extract<Expr, { kind: 'quantified' }>, scope: Scope): Typed {
  const { operator, quantifier } = expr;
  const row = rowOf(expr.operand, scope);
  const query = translateNested(expr.query, scope, 'in', row.length);
  const use = operator === '=' || operator === '<>' ? 'equality' : 'order';
  const pairs = positional(query.columns).map((column, index) => {
    const value = row[index] ?? NULL;
    const type = commonType([value.type, column.type]);
    const [left = '', right = ''] = comparable([value, column], use, scope.env.timeZone, type);
    return { left, right, isPlain: right === column.sql };
  });
  const keys = pairs.every((pair) => pair.isPlain)
    ? query.sql
    : projection(
        pairs.map((pair) => pair.right),
        query,
      );
  return condition(`(${pairs.map((pair) => pair.left).join(', ')}) ${operator} ${quantifier} (${keys})`);
}
