import type { Cte, Expr, QueryBody, SourceBody } from '../syntax/ast.js';
import { compilationError, unsupported } from '../syntax/errors.js';
import { typeName } from '../syntax/types.js';
import { findNodes, findWindows } from '../syntax/walk.js';
import { containsAggregate } from './call.js';
import type { Column } from './environment.js';
import { renamed, translateBody, translateSubquery } from './query.js';
import { MAX_TYPE_PASSES, recursion, rowsOfRecursion, widened } from './recursion.js';
import { convertColumns } from './relations.js';
import type { NamedQuery, Scope } from './scope.js';
import { commonTypes } from './set-operations.js';

interface Defined extends NamedQuery {
  readonly definition: string;
}

function reads(body: unknown, name: string): boolean {
  const isIt = (node: Expr | SourceBody): boolean =>
    node.kind === 'table' && node.name.kind === 'name' && node.name.parts.join('.') === name;
  return findNodes(body, isIt, true).length > 0;
}

/** What the recursive part of a CTE holds beyond the projections, filters and joins that Snowflake allows there. */
function forbiddenIn(step: QueryBody, name: string): string | undefined {
  if (step.kind === 'nested') {
    return step.query.limit || step.query.orderBy.length > 0 ? 'ORDER BY or LIMIT' : forbiddenIn(step.query.body, name);
  }
  if (step.kind !== 'select') return undefined;
  if (step.distinct) return 'DISTINCT';
  if (step.top) return 'TOP';
  if (step.groupBy || containsAggregate(step.items)) return 'GROUP BY or an aggregate function';
  if (findWindows(step).length > 0) return 'a window function';
  const { first, joins = [] } = step.from ?? {};
  const isPadded = joins.some(({ type, source, match }, at) => {
    const [onLeft, onRight] = [reads([first, joins.slice(0, at)], name), reads(source, name)];
    return (
      (onRight && (type === 'LEFT' || type === 'FULL')) || (onLeft && (type === 'RIGHT' || type === 'FULL' || match))
    );
  });
  return isPadded ? 'an ASOF JOIN of the CTE, or an outer join that may leave its columns NULL' : undefined;
}

function unionOf(first: QueryBody, others: readonly QueryBody[]): QueryBody {
  return { kind: 'set', first, rest: others.map((body) => ({ operator: 'UNION ALL', body })) };
}

/** Undefined if no branch after the first reads the CTE itself. The word RECURSIVE is optional. */
function defineRecursive({ name, columns: names, query }: Cte, alias: string, scope: Scope): Defined | undefined {
  const { body } = query;
  if (body.kind !== 'set') return undefined;
  const others = body.rest.map((branch) => branch.body);
  const steps = others.filter((each) => reads(each, name));
  if (!steps[0]) return undefined;
  if (body.rest.some(({ operator }) => operator !== 'UNION ALL')) {
    throw compilationError('002216', '42601', `The recursive CTE ${name} must join its parts with UNION ALL.`);
  }
  const forbidden = steps.map((step) => forbiddenIn(step, name)).find(Boolean);
  if (forbidden) throw compilationError('002216', '42601', `The recursive part of ${name} cannot hold ${forbidden}.`);
  if (query.ctes.length > 0 || query.limit) throw unsupported('WITH or LIMIT directly inside a recursive CTE');
  const anchor = translateBody(
    unionOf(
      body.first,
      others.filter((each) => !steps.includes(each)),
    ),
    scope,
  );
  let types = anchor.columns.map(({ type }) => widened(type));
  for (let pass = 1; ; pass++) {
    const columns: Column[] = renamed(anchor.columns, names).map((each, at) => ({
      ...each,
      type: types[at] ?? each.type,
    }));
    const own = { sql: rowsOfRecursion(alias, types), columns };
    const step = translateBody(unionOf(steps[0], steps.slice(1)), {
      ...scope,
      ctes: new Map(scope.ctes).set(name, own),
    });
    const met = commonTypes([{ ...anchor, columns }, step]).map(widened);
    if (pass === MAX_TYPE_PASSES || met.map(typeName).join() === types.map(typeName).join()) {
      const [first = '', next = ''] = [anchor, step].map((part) => convertColumns(part, types, scope.env.timeZone).sql);
      return { ...own, definition: recursion(alias, types, first, next) };
    }
    types = met;
  }
}

function definePlain({ columns, query }: Cte, alias: string, scope: Scope): Defined {
  const rows = translateSubquery(query, scope);
  return {
    sql: `SELECT * FROM ${alias}`,
    columns: renamed(rows.columns, columns),
    definition: `${alias} AS (${rows.sql})`,
  };
}

/** `WITH ... `, or nothing. */
export function withClause(definitions: readonly string[] = []): string {
  // Only a recursive definition lists its columns.
  const keyword = definitions.some((definition) => /^\w+\(/.test(definition)) ? 'WITH RECURSIVE' : 'WITH';
  return definitions.length > 0 ? `${keyword} ${definitions.join(', ')} ` : '';
}

export function defineCtes(ctes: readonly Cte[], outer: Scope): { scope: Scope; sql: string } {
  let scope = outer;
  const definitions = ctes.map((cte) => {
    const alias = `with_${scope.newAlias()}`;
    const { definition, ...named } = defineRecursive(cte, alias, scope) ?? definePlain(cte, alias, scope);
    const ctes = new Map(scope.ctes).set(cte.name, named);
    scope = { ...scope, ctes, definitions: [...(scope.definitions ?? []), definition] };
    return definition;
  });
  return { scope, sql: withClause(definitions) };
}
