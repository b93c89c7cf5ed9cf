// What procedures and functions both declare: their parameters and what they return.
import type { ObjectName } from '../../syntax/ast.js';
import { parseObjectName } from '../../syntax/call.js';
import type { Cursor } from '../../syntax/cursor.js';
import { parseDataType } from '../../syntax/data-type.js';
import { SnowflakeError, unsupported } from '../../syntax/errors.js';
import { parseExpression } from '../../syntax/expression.js';
import { type SqlType, typeName } from '../../syntax/types.js';
import { typesOf, type Parameter, type Procedure } from './procedure.js';

export function parseReturns(cursor: Cursor): Procedure['returns'] {
  cursor.expect('RETURNS');
  return cursor.accept('TABLE')
    ? {
        kind: 'table',
        columns: parenthesizedList(cursor, () => ({ name: cursor.identifier(), type: parseDataType(cursor) })),
      }
    : parseDataType(cursor);
}

export function parseParameter(cursor: Cursor): Parameter {
  const name = cursor.identifier();
  if (cursor.acceptOneOf('OUT', 'OUTPUT')) throw unsupported('OUT arguments');
  cursor.acceptOneOf('IN', 'INPUT');
  return { name, type: parseDataType(cursor), default: cursor.accept('DEFAULT') ? parseExpression(cursor) : undefined };
}

/** What follows DROP FUNCTION or DROP PROCEDURE. */
export function parseDropped(cursor: Cursor): { ifExists: boolean; target: ObjectName; types: SqlType[] } {
  const ifExists = cursor.accept('IF', 'EXISTS');
  return { ifExists, target: parseObjectName(cursor), types: parenthesizedList(cursor, parseDataType) };
}

export function checkJavaScriptTypes({ parameters, returns }: Pick<Procedure, 'parameters' | 'returns'>): void {
  const refused = [...typesOf({ parameters }), returns].find(({ kind }) => ['number', 'time', 'table'].includes(kind));
  if (!refused) return;
  const type = refused.kind === 'table' ? 'TABLE' : typeName(refused);
  throw new SnowflakeError(
    '090215',
    '42601',
    `Language JAVASCRIPT does not support type '${type}' for argument or return type.`,
  );
}

export function parenthesizedList<T>(cursor: Cursor, item: (cursor: Cursor) => T): T[] {
  return cursor.parenthesized(() => (cursor.at(')') ? [] : cursor.list(item)));
}
