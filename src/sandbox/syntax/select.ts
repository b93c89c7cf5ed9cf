import type { Expr, Grouping, Select, SelectItem } from './ast.js';
import type { Cursor } from './cursor.js';
import { unsupported } from './errors.js';
import { parseExpression, parseExpressionList } from './expression.js';
import { atBareAlias, parseFrom } from './from.js';
import { atStar, parseStar } from './star.js';

/** The condition after `keyword`, if that comes next. */
export function parseClause(cursor: Cursor, keyword: string): Expr | undefined {
  return cursor.accept(keyword) ? parseExpression(cursor) : undefined;
}

function parseItem(cursor: Cursor): SelectItem {
  if (atStar(cursor)) return { value: parseStar(cursor), text: '*' };
  const start = cursor.position;
  const value = parseExpression(cursor);
  const text = cursor.textSince(start);
  return { value, text, alias: cursor.accept('AS') || atBareAlias(cursor) ? cursor.identifier() : undefined };
}

function parseItems(cursor: Cursor): SelectItem[] {
  const items = [parseItem(cursor)];
  // Snowflake allows a comma after the last item.
  while (cursor.accept(',') && !cursor.at('FROM')) items.push(parseItem(cursor));
  return items;
}

function parseTarget(cursor: Cursor): string {
  cursor.accept(':');
  return cursor.identifier();
}

function parseGroupingSet(cursor: Cursor): readonly Expr[] {
  if (cursor.accept('(', ')')) return [];
  const set = parseExpression(cursor);
  return set.kind === 'row' ? set.operands : [set];
}

function parseGrouping(cursor: Cursor): Grouping {
  if (cursor.accept('ALL')) return { kind: 'all' };
  if (cursor.accept('GROUPING', 'SETS')) {
    return { kind: 'sets', sets: cursor.parenthesized(() => cursor.list(parseGroupingSet)) };
  }
  const kind = cursor.keyword(1) === '(' ? cursor.acceptOneOf('ROLLUP', 'CUBE') : undefined;
  if (kind) return { kind, keys: parseExpressionList(cursor) };
  return { kind: 'keys', keys: cursor.list(parseGroupingSet).flat() };
}

export function parseSelect(cursor: Cursor): Select {
  cursor.expect('SELECT');
  const distinct = cursor.acceptOneOf('DISTINCT', 'ALL') === 'DISTINCT';
  const hasTop = cursor.peek(1).kind === 'number' && cursor.accept('TOP');
  const top = hasTop ? ({ kind: 'number', text: String(cursor.integer()) } as const) : undefined;
  const items = parseItems(cursor);
  const into = cursor.accept('INTO') ? cursor.list(parseTarget) : [];
  const from = cursor.accept('FROM') ? parseFrom(cursor) : undefined;
  const where = parseClause(cursor, 'WHERE');
  if (cursor.at('START', 'WITH') || cursor.at('CONNECT', 'BY')) throw unsupported('CONNECT BY');
  const groupBy = cursor.accept('GROUP', 'BY') ? parseGrouping(cursor) : undefined;
  const having = parseClause(cursor, 'HAVING');
  const qualify = parseClause(cursor, 'QUALIFY');
  return { kind: 'select', distinct, top, items, into, from, where, groupBy, having, qualify };
}
