import { compilationError, SnowflakeError } from '../syntax/errors.js';

export function doesNotExist(kind: string, name: string): SnowflakeError {
  const state = ['Object', 'Table', 'View'].includes(kind) ? '42S02' : '02000';
  return compilationError('002003', state, `${kind} '${name}' does not exist or not authorized.`);
}

export function alreadyExists(name: string, as?: string): SnowflakeError {
  return as === undefined
    ? compilationError('002002', '42710', `Object '${name}' already exists.`)
    : compilationError('001998', '42710', `Object '${name}' already exists as ${as}`);
}

export function wrongKind(found: string, wanted: string): SnowflakeError {
  return compilationError('002203', '42601', `Object found is of type '${found}', not specified type '${wanted}'.`);
}

export function duplicateColumn(name: string): SnowflakeError {
  return compilationError('002025', '42S21', `duplicate column name '${name}'`);
}

export function invalidIdentifier(name: string): SnowflakeError {
  return compilationError('000904', '42000', `invalid identifier '${name}'`);
}

/** Snowflake would wait for the lock. Here nothing else can run meanwhile, so the wait could only time out. */
export function locked(table: string): SnowflakeError {
  const message = `Another transaction has locked table '${table}', and this statement timed out waiting for it.`;
  return new SnowflakeError('000625', '57014', message);
}

export function procedureError(code: string, detail: string): SnowflakeError {
  return new SnowflakeError(code, '42601', `Stored procedure execution error: ${detail}`);
}
