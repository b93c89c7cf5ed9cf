import type { Expr, Query } from '../syntax/ast.js';
import type { SqlType } from '../syntax/types.js';
import { cast } from './convert/cast.js';
import type { Environment, Relation, TranslatedQuery, Variables } from './environment.js';
import { translateValue } from './expression.js';
import { translateSubquery } from './query.js';
import { asQuery, convertColumns } from './relations.js';
import { rootScope } from './scope.js';

export function translateQuery(query: Query, env: Environment): TranslatedQuery {
  return translateSubquery(query, rootScope(env));
}

/** A query of one row and one column. */
export function translateExpression(
  expr: Expr,
  env: Environment,
  options: { readonly as?: SqlType; readonly variables?: Variables } = {},
): TranslatedQuery {
  const value = translateValue(expr, rootScope(env, options.variables));
  const { sql, type } = options.as ? cast(value, options.as, env.timeZone) : value;
  return { kind: 'query', sql: `SELECT ${sql} AS o1`, columns: [{ name: 'VALUE', type }] };
}

/** Any relation as a query whose columns are cast to the given types. */
export function convertRelation(relation: Relation, types: readonly SqlType[], env: Environment): TranslatedQuery {
  return convertColumns(asQuery(relation, env.timeZone), types, env.timeZone);
}
