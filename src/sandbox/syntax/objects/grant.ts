import type { Cursor } from '../cursor.js';
import { compilationError, unsupported } from '../errors.js';
import { enclosedText } from './source-text.js';

const ROWS = 'SELECT|REFERENCES';
const ROUTINE = 'USAGE|MONITOR';

/** The kinds of object that the sandbox records grants on, and the privileges of each besides OWNERSHIP. */
const PRIVILEGES: Readonly<Record<string, string>> = {
  ACCOUNT: '(CREATE|EXECUTE|MANAGE|MONITOR|APPLY) .+|MONITOR',
  DATABASE: 'USAGE|MONITOR|MODIFY|IMPORTED PRIVILEGES|CREATE SCHEMA|CREATE DATABASE ROLE',
  SCHEMA: 'USAGE|MONITOR|MODIFY|CREATE .+',
  WAREHOUSE: 'USAGE|MONITOR|MODIFY|OPERATE',
  INTEGRATION: 'USAGE',
  TABLE: `${ROWS}|INSERT|UPDATE|DELETE|TRUNCATE|EVOLVE SCHEMA`,
  VIEW: ROWS,
  'DYNAMIC TABLE': 'SELECT|MONITOR|OPERATE',
  STREAM: 'SELECT',
  TASK: 'MONITOR|OPERATE',
  ALERT: 'MONITOR|OPERATE',
  SECRET: 'USAGE|READ',
  PROCEDURE: ROUTINE,
  FUNCTION: ROUTINE,
};

export interface Securable {
  readonly kind: string;
  readonly name: readonly string[];
  /** The argument types of a procedure or function. */
  readonly signature?: string;
  /** For ALL or FUTURE objects of the kind, `name` is their schema or database. */
  readonly among?: { readonly which: 'ALL' | 'FUTURE'; readonly container: 'SCHEMA' | 'DATABASE' };
}

export interface Grantee {
  readonly kind: string;
  readonly name: string;
}

export interface GrantClause {
  readonly revoke: boolean;
  readonly privileges: readonly string[];
  readonly on: Securable;
  readonly to: Grantee;
  readonly grantOption: boolean;
}

/** GRANT or REVOKE. Granting a role is USAGE on it, as SHOW GRANTS has it. */
export function parseGrant(cursor: Cursor): GrantClause | undefined {
  const verb = cursor.acceptOneOf('GRANT', 'REVOKE');
  if (!verb) return undefined;
  const role = acceptKind(cursor, ['ROLE', 'DATABASE ROLE', 'APPLICATION ROLE']);
  const privileges = role ? ['USAGE'] : cursor.list(parsePrivilege);
  if (!role) cursor.expect('ON');
  const on = role ? { kind: role, name: cursor.qualifiedName() } : parseSecurable(cursor);
  const known = new RegExp(`^(OWNERSHIP|ALL|${PRIVILEGES[on.kind] ?? 'USAGE'})$`);
  const invalid = privileges.find((privilege) => !known.test(privilege));
  if (invalid)
    throw compilationError('003008', '42601', `Invalid object type '${on.kind}' for privilege '${invalid}'.`);
  cursor.expect(verb === 'GRANT' ? 'TO' : 'FROM');
  const to = parseGrantee(cursor);
  const grantOption = cursor.accept('WITH', 'GRANT', 'OPTION');
  if (cursor.acceptOneOf('COPY', 'REVOKE')) cursor.expect('CURRENT', 'GRANTS');
  return { revoke: verb === 'REVOKE', privileges, on, to, grantOption };
}

export function parseGrantee(cursor: Cursor): Grantee {
  if (cursor.accept('DATABASE', 'ROLE')) return { kind: 'DATABASE_ROLE', name: cursor.qualifiedName().join('.') };
  return { kind: cursor.acceptOneOf('ROLE', 'USER') ?? 'ROLE', name: cursor.identifier() };
}

export function parseSecurable(cursor: Cursor): Securable {
  const kinds = Object.keys(PRIVILEGES);
  const which = cursor.acceptOneOf('ALL', 'FUTURE');
  const kind = acceptKind(cursor, kinds, which ? 'S' : '');
  if (!kind) throw unsupported(`grants on ${cursor.peek().value}`);
  if (kind === 'ACCOUNT') return { kind, name: [] };
  if (which) {
    cursor.expect('IN');
    const container = cursor.acceptOneOf('SCHEMA', 'DATABASE');
    if (!container) throw cursor.unexpected();
    return { kind, among: { which, container }, name: cursor.qualifiedName() };
  }
  const name = cursor.qualifiedName();
  if (kind !== 'PROCEDURE' && kind !== 'FUNCTION') return { kind, name };
  return { kind, name, signature: cursor.accept('(', ')') ? '' : enclosedText(cursor).toUpperCase() };
}

function acceptKind(cursor: Cursor, kinds: readonly string[], suffix: string = ''): string | undefined {
  return kinds.find((kind) => cursor.accept(...`${kind}${suffix}`.split(' ')));
}

function parsePrivilege(cursor: Cursor): string {
  const words: string[] = [];
  while (cursor.peek().kind === 'word' && !cursor.at('ON')) words.push(cursor.next().value);
  if (words.length === 0) throw cursor.unexpected();
  return words.join(' ').replace(/^ALL PRIVILEGES$/, 'ALL');
}
