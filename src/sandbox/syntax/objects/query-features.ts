import type { Call, Expr, Join, Query, QueryBody, Source } from '../ast.js';

type Clauses = Pick<Query, 'limit'> & Pick<Source, 'sample'> & Pick<Join, 'on'> & { readonly type?: unknown };
type Node = Clauses & (Expr | QueryBody | { readonly kind?: undefined });

const CLOCK = /^(CURRENT_(TIMESTAMP|TIME|DATE)|LOCALTIME(STAMP)?|SYSDATE|SYSTIMESTAMP|GETDATE)$/;

/**
 * The constructs of a query that streams and dynamic tables have rules about, named as their messages name them.
 * `A CLOCK FUNCTION` is one anywhere; `A CLOCK FUNCTION IN THE SELECT LIST` is listed besides.
 */
export function featuresOf(query: Query): Set<string> {
  return new Set(nodesOf(query).flatMap(featuresOfNode));
}

function nodesOf(value: unknown): Node[] {
  if (typeof value !== 'object' || value === null) return [];
  return [value, ...Object.values(value).flatMap(nodesOf)];
}

function featuresOfNode(node: Node): string[] {
  const when = (present: unknown, feature: string): string[] => (present ? [feature] : []);
  const isOuter = node.type === 'LEFT' || node.type === 'RIGHT' || node.type === 'FULL';
  return [
    ...when(node.limit, 'LIMIT'),
    ...when(node.sample, 'SAMPLE'),
    ...when(isOuter, 'AN OUTER JOIN'),
    ...when(isOuter && node.on && !isEquality(node.on), 'AN OUTER JOIN ON AN INEQUALITY'),
    ...when(
      node.kind === 'subquery' || node.kind === 'exists' || node.kind === 'quantified',
      'A SUBQUERY OUTSIDE FROM',
    ),
    ...(node.kind === 'set' ? node.rest.map(({ operator }) => operator) : []),
    ...when(node.kind === 'call' && nameOf(node) === 'ANY_VALUE', 'ANY_VALUE'),
    ...when(isClock(node), 'A CLOCK FUNCTION'),
    ...(node.kind === 'select'
      ? [
          ...when(node.top, 'LIMIT'),
          ...when(node.distinct, 'DISTINCT'),
          ...when(node.qualify, 'QUALIFY'),
          ...when(node.groupBy, 'GROUP BY'),
          ...when(node.groupBy && node.groupBy.kind !== 'keys' && node.groupBy.kind !== 'all', 'GROUPING SETS'),
          ...when(nodesOf(node.items).some(isClock), 'A CLOCK FUNCTION IN THE SELECT LIST'),
        ]
      : []),
  ];
}

function nameOf({ name }: Call): string {
  return name.kind === 'name' ? name.parts.join('.') : '';
}

function isClock(node: Node): boolean {
  return node.kind === 'call' && CLOCK.test(nameOf(node));
}

function isEquality(condition: Expr): boolean {
  if (condition.kind === 'and') return condition.operands.every(isEquality);
  return condition.kind === 'binary' && condition.operator === '=';
}
