import type { QueryBody, SetBranch, SetOperator } from '../syntax/ast.js';
import { compilationError } from '../syntax/errors.js';
import { NULL_TYPE, type SqlType } from '../syntax/types.js';
import { commonType } from './convert/coerce.js';
import { keyOf } from './convert/keys.js';
import type { Column, TranslatedQuery } from './environment.js';
import { NULL } from './literals.js';
import { aliased, positional, projection, selectList } from './projection.js';
import { translateBody } from './query.js';
import { convertColumns } from './relations.js';
import type { Scope } from './scope.js';

/** The types in which the columns of several queries meet. */
export function commonTypes(branches: readonly TranslatedQuery[]): SqlType[] {
  const columns = branches[0]?.columns ?? [];
  if (branches.some((branch) => branch.columns.length !== columns.length)) {
    throw compilationError('001789', '42601', 'invalid number of result columns for set operator input branches');
  }
  return columns.map((_, index) => commonType(branches.map((branch) => branch.columns[index]?.type ?? NULL_TYPE)));
}

function keysIn(columns: readonly Column[], alias?: string): string[] {
  return positional(columns, alias).map((value) => keyOf(value, 'equality'));
}

/** For columns whose equal values may be stored differently, as one instant is in two time zones. */
function combineByKey(left: string, operator: SetOperator, right: string, columns: readonly Column[]): string {
  const both = `(${left}) UNION ALL (${right})`;
  if (operator === 'UNION ALL') return both;
  const [keys, others] = [keysIn(columns), keysIn(columns, 'r')];
  const head = `SELECT DISTINCT ON (${keys.join(', ')}) ${selectList(positional(columns).map(({ sql }) => sql))}`;
  if (operator === 'UNION') return `${head} FROM (${both}) AS ${aliased('q', columns)}`;
  const on = keys.map((key, index) => `${key} IS NOT DISTINCT FROM ${others[index]}`).join(' AND ');
  const join = operator === 'EXCEPT' ? 'ANTI' : 'SEMI';
  return `${head} FROM (${left}) AS ${aliased('q', columns)} ${join} JOIN (${right}) AS ${aliased('r', columns)} ON ${on}`;
}

function combine(
  head: TranslatedQuery,
  rest: readonly SetBranch[],
  others: readonly TranslatedQuery[],
  zone: string,
): TranslatedQuery {
  const types = commonTypes([head, ...others]);
  const [first = '', ...branches] = [head, ...others].map((branch) => convertColumns(branch, types, zone).sql);
  const columns = head.columns.map(({ name, type }, index) => ({ name, type: types[index] ?? type }));
  const isKeyed =
    rest.some(({ operator }) => operator !== 'UNION ALL') &&
    positional(columns).some((value) => keyOf(value, 'equality') !== value.sql);
  const sql = rest.reduce((left, { operator }, index) => {
    const right = branches[index] ?? '';
    return isKeyed ? combineByKey(left, operator, right, columns) : `${left} ${operator} (${right})`;
  }, `(${first})`);
  return { kind: 'query', sql, columns };
}

/** The columns of these names, with NULL for those that the query lacks. */
function arranged(query: TranslatedQuery, names: readonly string[]): TranslatedQuery {
  const own = positional(query.columns);
  const found = names.map((name) => ({
    name,
    ...(own[query.columns.findIndex((each) => each.name === name)] ?? NULL),
  }));
  const columns = found.map(({ name, type }) => ({ name, type }));
  return {
    kind: 'query',
    sql: projection(
      found.map(({ sql }) => sql),
      query,
    ),
    columns,
  };
}

export function translateSet({ first, rest }: Extract<QueryBody, { kind: 'set' }>, scope: Scope): TranslatedQuery {
  const zone = scope.env.timeZone;
  const head = translateBody(first, scope);
  if (!rest.some((branch) => branch.byName)) {
    return combine(
      head,
      rest,
      rest.map(({ body }) => translateBody(body, scope)),
      zone,
    );
  }
  return rest.reduce((left, branch) => {
    const right = translateBody(branch.body, scope);
    if (!branch.byName) return combine(left, [branch], [right], zone);
    const names = [...new Set([...left.columns, ...right.columns].map((column) => column.name))];
    return combine(arranged(left, names), [branch], [arranged(right, names)], zone);
  }, head);
}
