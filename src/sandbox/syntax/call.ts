import type { Argument, Call, Expr, ObjectName } from './ast.js';
import type { Cursor } from './cursor.js';
import { unsupported } from './errors.js';
import { parseExpression, parseValue } from './expression.js';
import { parseOperand } from './operand.js';
import { parseQuery } from './query.js';
import { atStar, parseStar } from './star.js';
import { parseOrderBy, parseWindow } from './window.js';

/** The call that an operator or a literal is short for. */
export function builtIn(name: string, ...values: readonly Expr[]): Call {
  return { kind: 'call', name: { kind: 'name', parts: [name] }, args: values.map((value) => ({ value })) };
}

export function parseObjectName(cursor: Cursor): ObjectName {
  if (!cursor.at('IDENTIFIER', '(')) return { kind: 'name', parts: cursor.qualifiedName() };
  cursor.next();
  return { kind: 'identifier', value: cursor.parenthesized(parseOperand) };
}

/** `(a, name => b)`, parentheses included. */
export function parseArguments(cursor: Cursor): Argument[] {
  return cursor.parenthesized(parseArgumentList);
}

function parseArgumentList(cursor: Cursor): Argument[] {
  return cursor.at(')') ? [] : cursor.list(parseArgument);
}

function parseArgument(cursor: Cursor): Argument {
  if (cursor.keyword(1) !== '=>') return { value: parseArgumentValue(cursor) };
  const name = cursor.next().value;
  cursor.expect('=>');
  return { name, value: parseArgumentValue(cursor) };
}

function parseArgumentValue(cursor: Cursor): Expr {
  if (cursor.at('SELECT') || cursor.at('WITH')) return { kind: 'subquery', query: parseQuery(cursor) };
  if (atStar(cursor)) return parseStar(cursor);
  const value = parseExpression(cursor);
  if (!cursor.at('->')) return value;
  const parameters = (value.kind === 'row' ? value.operands : [value]).flatMap((parameter) => {
    if (parameter.kind !== 'column') throw cursor.unexpected();
    return parameter.parts;
  });
  cursor.next();
  return { kind: 'lambda', parameters, body: parseExpression(cursor) };
}

/** `EXTRACT(part FROM x)` and `POSITION(a IN b)` part their arguments with a keyword. */
function parseKeywordArguments(cursor: Cursor, keyword: string): Argument[] {
  const first = parseValue(cursor);
  if (!cursor.acceptOneOf(keyword, ',')) throw cursor.unexpected();
  return [{ value: first }, ...cursor.list(parseArgument)];
}

const ARGUMENT_KEYWORDS = new Map([
  ['EXTRACT', 'FROM'],
  ['POSITION', 'IN'],
]);

function parseNullTreatment(cursor: Cursor): boolean {
  return !cursor.accept('RESPECT', 'NULLS') && cursor.accept('IGNORE', 'NULLS');
}

/** What follows a function's name. */
export function parseCall(cursor: Cursor, name: ObjectName): Call {
  cursor.expect('(');
  const distinct = cursor.acceptOneOf('DISTINCT', 'ALL') === 'DISTINCT';
  const keyword = name.kind === 'name' ? ARGUMENT_KEYWORDS.get(name.parts.join('.')) : undefined;
  const args = keyword ? parseKeywordArguments(cursor, keyword) : parseArgumentList(cursor);
  const ignoresInside = parseNullTreatment(cursor);
  cursor.expect(')');
  if (cursor.at('FROM', 'LAST', 'OVER')) throw unsupported('FROM LAST');
  if (cursor.at('FROM', 'FIRST', 'OVER')) cursor.expect('FROM', 'FIRST');
  const withinGroup = cursor.accept('WITHIN', 'GROUP') ? cursor.parenthesized(parseOrderBy) : undefined;
  const ignoreNulls = parseNullTreatment(cursor) || ignoresInside;
  const over = cursor.accept('OVER', '(') ? parseWindow(cursor) : undefined;
  return { kind: 'call', name, args, distinct, withinGroup, ignoreNulls, over };
}
