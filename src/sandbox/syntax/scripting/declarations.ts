import type { Cursor } from '../cursor.js';
import { parseDataType } from '../data-type.js';
import { compilationError, unsupported } from '../errors.js';
import { parseExpression } from '../expression.js';
import type { Declaration, Initializer } from './ast.js';

const STATEMENT_VERBS =
  'SELECT WITH EXECUTE CALL SHOW DESC DESCRIBE INSERT UPDATE DELETE MERGE CREATE ALTER DROP'.split(' ');

export function parseDeclaration(cursor: Cursor, where: 'DECLARE' | 'LET'): Declaration {
  const name = cursor.identifier();
  if (cursor.accept('CURSOR', 'FOR')) {
    if (cursor.at('EXECUTE')) throw cursor.unexpected();
    const named = cursor.keyword(1) === ';';
    return {
      kind: 'cursor',
      name,
      source: named ? { kind: 'resultset', name: cursor.identifier() } : { kind: 'query', sql: takeSql(cursor) },
    };
  }
  if (cursor.accept('RESULTSET')) {
    if (!cursor.acceptOneOf('DEFAULT', ':=')) return { kind: 'resultset', name };
    refuseAsync(cursor);
    return { kind: 'resultset', name, sql: cursor.parenthesized(takeSql) };
  }
  if (where === 'DECLARE' && cursor.accept('EXCEPTION')) return parseException(cursor, name);
  const type = ['DEFAULT', ':=', ';'].includes(cursor.keyword()) ? undefined : parseDataType(cursor);
  const value = cursor.acceptOneOf('DEFAULT', ':=') ? parseExpression(cursor) : undefined;
  if (where === 'LET' && !type && !value) throw cursor.unexpected();
  if (!type && (!value || value.kind === 'null' || (value.kind === 'column' && value.parts.length > 1))) {
    throw compilationError('092228', 'P0000', `variable '${name}' cannot have its type inferred from initializer`);
  }
  return { kind: 'variable', name, type, value };
}

export function parseInitializer(cursor: Cursor): Initializer {
  refuseAsync(cursor);
  const start = cursor.position;
  if (cursor.at('(') && STATEMENT_VERBS.includes(cursor.keyword(1))) {
    const sql = cursor.parenthesized(takeSql);
    if (cursor.at(';')) return { kind: 'statement', sql };
    cursor.position = start;
  }
  return { kind: 'expression', value: parseExpression(cursor) };
}

/** The text of a SQL statement, up to its semicolon or the parenthesis that closes around it. */
export function takeSql(cursor: Cursor): string {
  const start = cursor.position;
  for (let depth = 0; !cursor.atEnd() && !cursor.at(';') && (depth > 0 || !cursor.at(')')); cursor.next()) {
    if (cursor.at('(')) depth++;
    else if (cursor.at(')')) depth--;
  }
  if (cursor.position === start) throw cursor.unexpected();
  return cursor.textSince(start);
}

export function refuseAsync(cursor: Cursor): void {
  if (cursor.at('ASYNC') || cursor.at('AWAIT')) throw unsupported('asynchronous child jobs');
}

function parseException(cursor: Cursor, name: string): Declaration {
  if (!cursor.accept('(')) return { kind: 'exception', name, code: -20_000, message: '' };
  const code = (cursor.accept('-') ? -1 : 1) * cursor.integer();
  cursor.expect(',');
  const message = cursor.string();
  cursor.expect(')');
  if (code < -20_999 || code > -20_000) {
    throw compilationError('092225', 'P0000', `Invalid error code '${code}'. Must be between -20,999 and -20,000`);
  }
  if (message.includes('"'))
    throw compilationError('001003', '42000', 'An exception message may not contain a double quote.');
  return { kind: 'exception', name, code, message };
}
