// A cross join of whole subqueries, which is how one statement measures many tables, is run a subquery at a time.
// DuckDB then plans them on several cores, and keeps the plans of those on small tables.
import type { Query, Select, Source } from '../syntax/ast.js';
import type { Outcome } from './context.js';

function selectsAll({ items, distinct, top, where, hierarchy, groupBy, having, qualify }: Select): boolean {
  const [star] = items.map(({ value }) => value);
  if (items.length > 1 || star?.kind !== 'star') return false;
  const { qualifier, exclude, replace, rename, ilike } = star;
  const isPlain = [qualifier, exclude, replace, rename].every(({ length }) => length === 0);
  return (
    isPlain && !distinct && [ilike, top, where, hierarchy, groupBy, having, qualify].every((part) => part === undefined)
  );
}

function subqueryOf({ body, alias, columns, sample }: Source): Query | undefined {
  const isWhole = alias !== undefined && columns.length === 0 && sample === undefined;
  return isWhole && body.kind === 'query' && !body.lateral ? body.query : undefined;
}

/** The subqueries of `SELECT * FROM (...) a CROSS JOIN (...) b`. Undefined for any other query. */
export function factorsOf({ ctes, body, orderBy, limit, offset }: Query): Query[] | undefined {
  if (ctes.length + orderBy.length > 0 || limit || offset || body.kind !== 'select' || !selectsAll(body))
    return undefined;
  const { first, joins = [] } = body.from ?? {};
  if (!first || joins.length === 0 || joins.some(({ type, on, using }) => type !== 'CROSS' || on || using))
    return undefined;
  const sources = [first, ...joins.map(({ source }) => source)];
  const factors = sources.map(subqueryOf);
  const isNamedApart = new Set(sources.map(({ alias }) => alias)).size === sources.length;
  return isNamedApart && factors.every((factor) => factor !== undefined) ? factors : undefined;
}

export function productOf(factors: readonly Outcome[]): Outcome {
  return factors.reduce((left, right) => ({
    columns: [...left.columns, ...right.columns],
    rows: left.rows.flatMap((row) => right.rows.map((other) => [...row, ...other])),
  }));
}
