import type { Expr, From, Join, Query, Source, SourceBody } from './ast.js';
import { parseCall, parseObjectName } from './call.js';
import type { Cursor } from './cursor.js';
import { compilationError, unsupported } from './errors.js';
import { parseExpression } from './expression.js';
import { NOT_A_TABLE_NAME } from './keywords.js';
import { parseOperand } from './operand.js';
import { continuesQuery, parseQuery, parseQueryAfter, plainQuery } from './query.js';
import { parsePivot, parseUnpivot } from './pivot.js';

const MAX_JOINS = 400;
const TABLE_CLAUSES: readonly string[] = ['AT', 'BEFORE', 'CHANGES', 'MATCH_RECOGNIZE', 'RESAMPLE'];

/** Whether an alias without AS comes next. LIMIT and its like are not reserved, so what follows them decides. */
export function atBareAlias(cursor: Cursor): boolean {
  const word = cursor.keyword();
  if (word === 'EXCEPT') return false;
  if (word !== 'LIMIT' && word !== 'OFFSET' && word !== 'FETCH') return cursor.atIdentifier();
  return [',', ')', ';', 'FROM', 'WHERE'].includes(cursor.keyword(1)) || cursor.peek(1).kind === 'end';
}

/** These words are not reserved, so they are aliases unless their clause goes on. */
function atTableKeyword(cursor: Cursor): boolean {
  const [word, next] = [cursor.keyword(), cursor.keyword(1)];
  if (word === 'UNPIVOT') return ['(', 'INCLUDE', 'EXCLUDE'].includes(next);
  return next === 'JOIN' ? word === 'ASOF' : next === '(' && (word === 'PIVOT' || word === 'MATCH_CONDITION');
}

export function parseTableAlias(cursor: Cursor): string | undefined {
  if (atTableKeyword(cursor)) return undefined;
  const explicit = cursor.accept('AS');
  if (NOT_A_TABLE_NAME.has(cursor.keyword())) {
    if (explicit) throw cursor.unexpected();
    return undefined;
  }
  return explicit || atBareAlias(cursor) ? cursor.identifier() : undefined;
}

/** `(a, b)`, if it comes next. */
export function parseColumnNames(cursor: Cursor): string[] {
  return cursor.at('(') ? cursor.parenthesized(() => cursor.list(() => cursor.identifier())) : [];
}

export function parseValueOrDefault(cursor: Cursor): Expr {
  const atDefault = cursor.at('DEFAULT') && !['(', '.'].includes(cursor.keyword(1));
  return atDefault && cursor.accept('DEFAULT') ? { kind: 'default' } : parseExpression(cursor);
}

export function parseRow(cursor: Cursor): Expr[] {
  return cursor.parenthesized(() => cursor.list(parseValueOrDefault));
}

export function parseValues(cursor: Cursor): Query {
  cursor.expect('VALUES');
  const rows = [parseRow(cursor)];
  while (cursor.at(',', '(') && cursor.keyword(2) !== 'SELECT' && cursor.keyword(2) !== 'VALUES') {
    cursor.next();
    rows.push(parseRow(cursor));
  }
  return plainQuery({ kind: 'values', rows });
}

function parseInParentheses(cursor: Cursor, lateral: boolean): SourceBody {
  if (cursor.at('SELECT') || cursor.at('WITH')) return { kind: 'query', query: parseQuery(cursor), lateral };
  const from = cursor.nested(() => parseFrom(cursor));
  const { body, alias, sample } = from.first;
  if (from.joins.length > 0 || alias !== undefined || sample) return { kind: 'joined', from };
  return body.kind === 'query' && continuesQuery(cursor)
    ? { ...body, query: parseQueryAfter(cursor, body.query) }
    : body;
}

function parseTableLiteral(cursor: Cursor): SourceBody {
  if (cursor.at('SELECT')) throw unsupported('a query inside TABLE(..)');
  if (!cursor.atIdentifier()) return { kind: 'table', name: { kind: 'identifier', value: parseOperand(cursor) } };
  return { kind: 'function', call: parseCall(cursor, parseObjectName(cursor)) };
}

function parseSourceBody(cursor: Cursor): SourceBody {
  const lateral = cursor.accept('LATERAL');
  if (cursor.at('VALUES')) return { kind: 'query', query: parseValues(cursor), lateral };
  if (cursor.at('(')) return cursor.parenthesized(() => parseInParentheses(cursor, lateral));
  if (cursor.accept('TABLE')) return cursor.parenthesized(parseTableLiteral);
  if (lateral) return parseTableLiteral(cursor);
  if (cursor.at('@') || cursor.peek().kind === 'string') throw unsupported('reading from a stage');
  if (cursor.peek().kind === 'dollar') throw unsupported('the pipe operator');
  if (NOT_A_TABLE_NAME.has(cursor.keyword())) throw cursor.unexpected();
  if (cursor.keyword(1) === '(' && ['SEMANTIC_VIEW', 'DIRECTORY'].includes(cursor.keyword())) {
    throw unsupported(cursor.keyword());
  }
  const name = parseObjectName(cursor);
  // A table function needs no TABLE(..) around it when its arguments are named.
  const isCall = cursor.at('(') && (cursor.keyword(2) === '=>' || cursor.peek(-1).value === 'FLATTEN');
  return isCall ? { kind: 'function', call: parseCall(cursor, name) } : { kind: 'table', name };
}

function isJoin(body: SourceBody): boolean {
  const inner = body.kind === 'query' ? body.query.body : body;
  return (inner.kind === 'joined' || inner.kind === 'select') && Boolean(inner.from?.joins.length);
}

function parseSample(cursor: Cursor, body: SourceBody): Source['sample'] {
  if (!cursor.acceptOneOf('SAMPLE', 'TABLESAMPLE')) return undefined;
  const byBlock = ['SYSTEM', 'BLOCK'].includes(cursor.acceptOneOf('BERNOULLI', 'ROW', 'SYSTEM', 'BLOCK') ?? '');
  cursor.expect('(');
  const size = parseOperand(cursor);
  const unit = cursor.acceptOneOf('ROWS') ?? 'PERCENT';
  cursor.expect(')');
  const seed = cursor.acceptOneOf('REPEATABLE', 'SEED') && cursor.parenthesized(parseOperand);
  if (unit === 'ROWS' && (byBlock || seed !== undefined))
    throw compilationError('002087', '22023', 'A sample of a fixed size takes no SYSTEM, BLOCK or SEED.');
  if (byBlock && isJoin(body))
    throw compilationError('002087', '22023', 'A sample of a join takes no SYSTEM or BLOCK.');
  return { size, unit, seed };
}

function refuseTableClause(cursor: Cursor): void {
  const word = cursor.keyword();
  if (TABLE_CLAUSES.includes(word) && cursor.keyword(1) === '(') throw unsupported(`the ${word} clause`);
}

function parseAliasAndSample(cursor: Cursor, body: SourceBody): Source {
  refuseTableClause(cursor);
  const early = parseSample(cursor, body);
  const alias = parseTableAlias(cursor);
  const columns = alias === undefined ? [] : parseColumnNames(cursor);
  refuseTableClause(cursor);
  return { body, alias, columns, sample: early ?? parseSample(cursor, body) };
}

export function parseSource(cursor: Cursor): Source {
  return withPivots(cursor, parseAliasAndSample(cursor, parseSourceBody(cursor)));
}

function withPivots(cursor: Cursor, source: Source): Source {
  const keyword = cursor.acceptOneOf('PIVOT', 'UNPIVOT');
  if (!keyword) return source;
  const body = (keyword === 'PIVOT' ? parsePivot : parseUnpivot)(cursor, source);
  return cursor.nested(() => withPivots(cursor, parseAliasAndSample(cursor, body)));
}

function withCondition(cursor: Cursor, join: Join): Join {
  if (cursor.accept('USING')) return { ...join, using: parseColumnNames(cursor) };
  return cursor.accept('ON') ? { ...join, on: parseExpression(cursor) } : join;
}

function parseAsOfJoin(cursor: Cursor): Join {
  const source = parseSource(cursor);
  cursor.expect('MATCH_CONDITION');
  return withCondition(cursor, { type: 'LEFT', source, match: cursor.parenthesized(parseExpression) });
}

function parseJoin(cursor: Cursor): Join | undefined {
  if (cursor.accept(',') || cursor.accept('CROSS', 'JOIN') || cursor.accept('CROSS', 'DIRECTED', 'JOIN')) {
    return { type: 'CROSS', source: parseSource(cursor) };
  }
  if (cursor.accept('ASOF', 'JOIN')) return parseAsOfJoin(cursor);
  const natural = cursor.accept('NATURAL');
  const type = cursor.acceptOneOf('INNER', 'LEFT', 'RIGHT', 'FULL');
  if (!natural && !type && !cursor.at('JOIN')) return undefined;
  if (type !== 'INNER') cursor.accept('OUTER');
  const isDirected = cursor.accept('DIRECTED');
  cursor.expect('JOIN');
  const join = { type: type ?? 'INNER', source: parseSource(cursor) };
  if (natural) return { ...join, using: 'natural' };
  const joined = withCondition(cursor, join);
  // Which side is read first changes no result.
  if (isDirected && cursor.acceptOneOf('FIRST', 'LAST')) cursor.parenthesized(() => cursor.identifier());
  return joined;
}

export function parseFrom(cursor: Cursor): From {
  const first = parseSource(cursor);
  const joins = [];
  for (let join = parseJoin(cursor); join; join = parseJoin(cursor)) {
    if (joins.push(join) > MAX_JOINS) throw unsupported(`more than ${MAX_JOINS} joins in one query`);
  }
  const isOpen = ({ type, on, using }: Join): boolean => type !== 'CROSS' && !on && !using;
  if (cursor.at('ON') && joins.some(isOpen)) throw unsupported('joins that are nested without parentheses');
  if (cursor.at('ON') && joins.at(-1)?.source.body.kind === 'function' && joins.at(-1)?.type === 'CROSS') {
    throw unsupported('ON after a table function that follows a comma');
  }
  return { first, joins };
}
