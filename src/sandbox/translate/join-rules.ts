// Joins that DuckDB would run, and that Snowflake refuses.
import type { Expr, Join, SourceBody } from '../syntax/ast.js';
import { compilationError, SnowflakeError } from '../syntax/errors.js';
import { isNumeric } from '../syntax/types.js';
import { findNodes } from '../syntax/walk.js';
import { isTemporal } from './convert/cast.js';
import { commonTypeOf } from './convert/coerce.js';
import { findColumn, type Joined, type ScopeColumn } from './scope.js';
import type { Typed } from './typed.js';

/** The columns of one side of a join that are named under a node. */
function columnsRead(root: unknown, { columns }: Joined): ScopeColumn[] {
  return findNodes(root, (node) => node.kind === 'column').flatMap(
    (node) => (node.kind === 'column' && findColumn(columns, node.parts)) || [],
  );
}

/** Whether the first value comes from the first side alone, and the second from the second. */
function comparesSides(a: Expr, b: Expr, first: Joined, second: Joined): boolean {
  const isOf = (value: Expr, other: Joined): boolean =>
    columnsRead(value, other).length === 0 &&
    findNodes(value, ({ kind }) => ['column', 'position', 'identifier'].includes(kind)).length > 0;
  return isOf(a, second) && isOf(b, first);
}

function equatesSides(on: Expr, left: Joined, right: Joined): boolean {
  if (on.kind === 'and') return on.operands.every((operand) => equatesSides(operand, left, right));
  if (on.kind !== 'binary' || on.operator !== '=') return false;
  return comparesSides(on.left, on.right, left, right) || comparesSides(on.right, on.left, left, right);
}

export function checkAsOf(
  match: Expr,
  on: Expr | undefined,
  left: Joined,
  right: Joined,
  translate: (value: Expr) => Typed,
): void {
  const invalid = (clause: string, detail: string): Error =>
    compilationError('010001', '42601', `${clause} clause is invalid: ${detail}`);
  if (match.kind !== 'binary' || !['<', '<=', '>', '>='].includes(match.operator)) {
    throw invalid('MATCH_CONDITION', "Only comparison operators '>=', '>', '<=' and '<' are allowed.");
  }
  const type = commonTypeOf([match.left, match.right].map(translate));
  if (!isTemporal(type) && !isNumeric(type)) throw invalid('MATCH_CONDITION', 'It must compare times or numbers.');
  if (!comparesSides(match.left, match.right, left, right)) {
    throw invalid('MATCH_CONDITION', 'It must name the left table first, and the right table second.');
  }
  if (on && !equatesSides(on, left, right)) {
    throw invalid('ON', 'An ASOF JOIN takes only equalities between its two tables, with AND between them.');
  }
}

/** A subquery's own columns may hide an unqualified name, so there only qualified names count. */
function readsUnpivot(body: SourceBody, left: Joined): boolean {
  if (!left.columns.some((column) => column.unpivoted)) return false;
  const isOuter = (node: Expr): boolean =>
    node.kind === 'column' && (body.kind === 'function' || node.parts.length > 1);
  return columnsRead(findNodes(body, isOuter, true), left).some((column) => column.unpivoted);
}

/** `isBuiltIn` says that the source is FLATTEN or its like, and not a user's function in SQL. */
export function checkLateral({ source: { body }, on, using, match }: Join, left: Joined, isBuiltIn: boolean): void {
  const isLateral =
    body.kind === 'function' ? columnsRead(body, left).length > 0 : body.kind === 'query' && body.lateral;
  if (!isLateral) return;
  if (match) throw compilationError('010001', '42601', 'An ASOF JOIN cannot be a lateral join.');
  if (readsUnpivot(body, left)) {
    throw compilationError('002031', '42601', 'A lateral join cannot read the result of UNPIVOT directly.');
  }
  if (isBuiltIn && (on || using)) {
    const feature = 'lateral table function called with OUTER JOIN syntax or a join predicate (ON clause)';
    throw new SnowflakeError('000002', '0A000', `Unsupported feature '${feature}'.`);
  }
}
