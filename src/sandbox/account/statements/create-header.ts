import type { ObjectName } from '../../syntax/ast.js';
import { parseObjectName } from '../../syntax/call.js';
import type { Cursor } from '../../syntax/cursor.js';
import { compilationError } from '../../syntax/errors.js';

export interface CreateHeader {
  readonly replace: boolean;
  readonly ifNotExists: boolean;
  readonly modifiers: readonly string[];
  readonly name: ObjectName;
}

/** CREATE [OR REPLACE] [modifiers] <noun> [IF NOT EXISTS] <name> */
export function parseCreateHeader(cursor: Cursor, noun: string, allowed: readonly string[]): CreateHeader | undefined {
  if (!cursor.accept('CREATE')) return undefined;
  const replace = cursor.accept('OR', 'REPLACE');
  const modifiers: string[] = [];
  while (allowed.includes(cursor.keyword())) modifiers.push(cursor.next().value);
  if (!cursor.accept(noun)) return undefined;
  const ifNotExists = cursor.accept('IF', 'NOT', 'EXISTS');
  if (replace && ifNotExists) {
    throw compilationError('001003', '42000', 'options IF NOT EXISTS and OR REPLACE are incompatible.');
  }
  return { replace, ifNotExists, modifiers, name: parseObjectName(cursor) };
}
