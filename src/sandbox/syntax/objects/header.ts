import type { ObjectName } from '../ast.js';
import { parseObjectName } from '../call.js';
import type { Cursor } from '../cursor.js';
import { compilationError } from '../errors.js';

export interface CreateHeader {
  readonly name: ObjectName;
  /** What happens to an object of the same name. */
  readonly existing: 'refuse' | 'replace' | 'alter' | 'keep';
}

export interface TargetHeader {
  readonly name: ObjectName;
  readonly ifExists: boolean;
}

/** `CREATE [OR REPLACE | OR ALTER] [modifier] <kind> [IF NOT EXISTS] <name>`; undefined for another statement. */
export function parseCreateHeader(cursor: Cursor, kind: string, modifier?: string): CreateHeader | undefined {
  if (!cursor.accept('CREATE')) return undefined;
  const or = cursor.accept('OR') ? cursor.acceptOneOf('REPLACE', 'ALTER') : undefined;
  if (modifier !== undefined) cursor.accept(modifier);
  if (!cursor.accept(...kind.split(' '))) return undefined;
  const keep = cursor.accept('IF', 'NOT', 'EXISTS');
  if (keep && or) throw compilationError('001003', '42000', `options IF NOT EXISTS and OR ${or} are incompatible.`);
  const name = parseObjectName(cursor);
  if (or) return { name, existing: or === 'ALTER' ? 'alter' : 'replace' };
  return { name, existing: keep ? 'keep' : 'refuse' };
}

/** `<words> [IF EXISTS] <name>`, as ALTER and DROP begin; undefined for another statement. */
export function parseTargetHeader(cursor: Cursor, words: string): TargetHeader | undefined {
  if (!cursor.accept(...words.split(' '))) return undefined;
  const ifExists = cursor.accept('IF', 'EXISTS');
  return { ifExists, name: parseObjectName(cursor) };
}
