import type { ObjectName } from '../ast.js';
import { parseObjectName } from '../call.js';
import type { Cursor } from '../cursor.js';
import { compilationError } from '../errors.js';

export interface CreateHeader {
  readonly name: ObjectName;
  readonly modifiers: readonly string[];
  /** What happens to an object of the same name. */
  readonly existing: 'refuse' | 'replace' | 'alter' | 'keep';
}

export interface TargetHeader {
  readonly name: ObjectName;
  readonly ifExists: boolean;
}

/** `CREATE [OR REPLACE | OR ALTER] [modifiers] <kind> [IF NOT EXISTS] <name>`; undefined for another statement. */
export function parseCreateHeader(
  cursor: Cursor,
  kind: string,
  allowed: readonly string[] = [],
): CreateHeader | undefined {
  if (!cursor.accept('CREATE')) return undefined;
  const or = cursor.accept('OR') ? cursor.acceptOneOf('REPLACE', 'ALTER') : undefined;
  const modifiers: string[] = [];
  while (allowed.includes(cursor.keyword())) modifiers.push(cursor.next().value);
  if (!cursor.accept(...kind.split(' '))) return undefined;
  const keep = cursor.accept('IF', 'NOT', 'EXISTS');
  if (keep && or) throw compilationError('001003', '42000', `options IF NOT EXISTS and OR ${or} are incompatible.`);
  const name = parseObjectName(cursor);
  if (or) return { name, modifiers, existing: or === 'ALTER' ? 'alter' : 'replace' };
  return { name, modifiers, existing: keep ? 'keep' : 'refuse' };
}

/** `<words> [IF EXISTS] <name>`, as ALTER and DROP begin; undefined for another statement. */
export function parseTargetHeader(cursor: Cursor, words: string): TargetHeader | undefined {
  if (!cursor.accept(...words.split(' '))) return undefined;
  const ifExists = cursor.accept('IF', 'EXISTS');
  return { ifExists, name: parseObjectName(cursor) };
}
