import type { Expr } from './ast.js';
import { builtIn, parseCall } from './call.js';
import type { Cursor } from './cursor.js';
import { atDataType, parseDataType } from './data-type.js';
import { unsupported } from './errors.js';
import { parseChain, parseExpression } from './expression.js';
import { BARE_FUNCTIONS } from './keywords.js';
import { continuesQuery, parseQuery, parseQueryAfter } from './query.js';
import { atStar, parseStar } from './star.js';

/** Reserved words that are also the names of functions. */
const RESERVED_FUNCTIONS: readonly string[] = ['INSERT', 'LIKE', 'ILIKE', 'RLIKE', 'REGEXP'];
const INTERVAL_UNITS: readonly string[] = ['YEAR', 'MONTH', 'DAY', 'HOUR', 'MINUTE', 'SECOND'];

/** A value with what binds tighter than any operator: casts, paths and COLLATE. */
export function parseOperand(cursor: Cursor): Expr {
  return parseChain(parsePrimary(cursor), (operand) => parseSuffix(cursor, operand));
}

function parseSuffix(cursor: Cursor, operand: Expr): Expr | undefined {
  if (cursor.accept('::')) return { kind: 'cast', operand, type: parseDataType(cursor), lenient: false };
  if (cursor.accept('COLLATE')) return builtIn('COLLATE', operand, { kind: 'string', value: cursor.string() });
  if (cursor.accept('[')) {
    const step = parseExpression(cursor);
    cursor.expect(']');
    return { kind: 'path', operand, step };
  }
  const atStep = cursor.at(':') || (cursor.at('.') && operand.kind === 'path');
  const key = cursor.peek(1);
  if (!atStep || (key.kind !== 'word' && key.kind !== 'quoted')) return undefined;
  cursor.position += 2;
  // Keys keep their case even without quotes.
  const value = key.kind === 'word' ? cursor.text.slice(key.start, key.end) : key.value;
  return { kind: 'path', operand, step: { kind: 'string', value } };
}

function parsePrimary(cursor: Cursor): Expr {
  switch (cursor.peek().kind) {
    case 'number':
      return { kind: 'number', text: cursor.next().value };
    case 'string':
      return { kind: 'string', value: cursor.string() };
    case 'dollar':
      return parseDollar(cursor, []);
    case 'symbol':
      return parseSymbol(cursor);
    default:
      return parseKeyword(cursor) ?? parseNamed(cursor);
  }
}

function parseDollar(cursor: Cursor, qualifier: readonly string[]): Expr {
  const name = cursor.next().value;
  return /^\d+$/.test(name)
    ? { kind: 'position', qualifier, position: Number(name) }
    : { kind: 'session-variable', name };
}

function parseSymbol(cursor: Cursor): Expr {
  if (cursor.at('*', '*')) throw unsupported('the spread operator **');
  if (cursor.at('@')) throw unsupported('stages');
  if (cursor.accept('?')) return { kind: 'bind', name: String(cursor.nextPlaceholder()) };
  if (cursor.accept(':')) {
    return { kind: 'bind', name: cursor.peek().kind === 'number' ? String(cursor.integer()) : cursor.identifier() };
  }
  if (cursor.accept('[')) return builtIn('ARRAY_CONSTRUCT', ...parseUntil(cursor, ']', parseExpression));
  if (cursor.accept('{')) return builtIn('OBJECT_CONSTRUCT', ...parseUntil(cursor, '}', parseMember).flat());
  const operands = cursor.parenthesized(parseInParentheses);
  return operands.length > 1 ? { kind: 'row', operands } : operands[0];
}

function parseUntil<T>(cursor: Cursor, closer: string, item: (cursor: Cursor) => T): T[] {
  const items = cursor.at(closer) ? [] : cursor.list(item);
  cursor.expect(closer);
  return items;
}

function parseMember(cursor: Cursor): Expr[] {
  if (atStar(cursor)) return [parseStar(cursor)];
  if (cursor.peek().kind !== 'string') throw unsupported('a key of an object constant that is not a string');
  const value = cursor.string();
  cursor.expect(':');
  return [{ kind: 'string', value }, parseExpression(cursor)];
}

/** A query or a list of values. Which one `((SELECT ..)` opens shows only after its first part. */
export function parseInParentheses(cursor: Cursor): [Expr, ...Expr[]] {
  if (cursor.at('SELECT') || cursor.at('WITH')) return [{ kind: 'subquery', query: parseQuery(cursor) }];
  const first = parseExpression(cursor);
  if (first.kind === 'subquery' && continuesQuery(cursor)) {
    return [{ kind: 'subquery', query: parseQueryAfter(cursor, first.query) }];
  }
  return cursor.accept(',') ? [first, ...cursor.list(parseExpression)] : [first];
}

/** Neither word is reserved, so each is an operator only in a statement that has CONNECT BY. */
function atHierarchyOperator(cursor: Cursor): boolean {
  const word = cursor.keyword();
  return (word === 'PRIOR' || word === 'CONNECT_BY_ROOT') && /\bCONNECT\s+BY\b/i.test(cursor.text);
}

function parseKeyword(cursor: Cursor): Expr | undefined {
  const word = cursor.keyword();
  if (cursor.accept('NULL')) return { kind: 'null' };
  if (cursor.acceptOneOf('TRUE', 'FALSE')) return { kind: 'boolean', value: word === 'TRUE' };
  if (cursor.accept('CASE')) return parseCase(cursor);
  if (cursor.accept('EXISTS')) return { kind: 'exists', query: cursor.parenthesized(parseQuery) };
  if (cursor.acceptOneOf('CAST', 'TRY_CAST')) return cursor.parenthesized(() => parseCast(cursor, word === 'TRY_CAST'));
  if (atHierarchyOperator(cursor))
    return builtIn(
      cursor.next().value,
      cursor.nested(() => parseOperand(cursor)),
    );
  if (word === 'WHEN') throw cursor.unexpected();
  if (cursor.peek(1).kind === 'string') return parseTypedLiteral(cursor);
  if (BARE_FUNCTIONS.has(word) && cursor.keyword(1) !== '(') return builtIn(cursor.next().value);
  if (RESERVED_FUNCTIONS.includes(word) && cursor.keyword(1) === '(') {
    return parseCall(cursor, { kind: 'name', parts: [cursor.next().value] });
  }
  if (!cursor.at('IDENTIFIER', '(')) return undefined;
  cursor.next();
  const name = { kind: 'identifier', value: cursor.parenthesized(parseOperand) } as const;
  return cursor.at('(') ? parseCall(cursor, name) : name;
}

function parseTypedLiteral(cursor: Cursor): Expr | undefined {
  if (cursor.accept('INTERVAL')) {
    const text = cursor.string();
    if (!INTERVAL_UNITS.includes(cursor.keyword().replace(/S$/, ''))) return { kind: 'interval', text };
    const unit = cursor.next().value;
    if (cursor.at('TO') || cursor.at('(') || !/^\s*[+-]?\d+\s*$/.test(text)) throw unsupported('the INTERVAL types');
    return { kind: 'interval', text: `${text} ${unit}`, isDayTime: !/^(?:YEAR|MONTH)/.test(unit) };
  }
  if (cursor.peek().end === cursor.peek(1).start && cursor.accept('X')) {
    return builtIn('TO_BINARY', { kind: 'string', value: cursor.string() });
  }
  if (!atDataType(cursor)) return undefined;
  const type = parseDataType(cursor);
  return { kind: 'cast', type, operand: { kind: 'string', value: cursor.string() }, lenient: false };
}

function parseCast(cursor: Cursor, lenient: boolean): Expr {
  const operand = parseExpression(cursor);
  cursor.expect('AS');
  return { kind: 'cast', operand, type: parseDataType(cursor), lenient };
}

function parseCase(cursor: Cursor): Expr {
  const operand = cursor.at('WHEN') ? undefined : parseExpression(cursor);
  const branches = [];
  do {
    cursor.expect('WHEN');
    const when = parseExpression(cursor);
    cursor.expect('THEN');
    branches.push({ when, then: parseExpression(cursor) });
  } while (cursor.at('WHEN'));
  const otherwise = cursor.accept('ELSE') ? parseExpression(cursor) : undefined;
  cursor.expect('END');
  return { kind: 'case', operand, branches, otherwise };
}

function parseNamed(cursor: Cursor): Expr {
  const parts = [cursor.identifier()];
  while (cursor.accept('.')) {
    if (cursor.peek().kind === 'dollar') return parseDollar(cursor, parts);
    parts.push(parts.length === 1 && cursor.at('.') ? 'PUBLIC' : cursor.identifier());
  }
  if (cursor.at('!')) throw unsupported('methods of models and classes');
  if (parts.length > 1 && parts.at(-1) === 'NEXTVAL') throw unsupported('sequences');
  if (cursor.at('(', '+', ')')) throw unsupported('the (+) outer join');
  return cursor.at('(') ? parseCall(cursor, { kind: 'name', parts }) : { kind: 'column', parts };
}
