export { translateDml } from './dml.js';
export type * from './environment.js';
export { fromEngineType, importColumn } from './file-columns.js';
export { bindValue, literalSql } from './literals.js';
export { constantValue, parseName, resolveName } from './names.js';
export { decodeValue, fetchSql, formatInstant } from './results.js';
export { fromEngineError } from './runtime-errors.js';
export { convertRelation, translateExpression, translateQuery } from './statements.js';
export { encodeIdentifier, ENGINE_SETTINGS, quote, storageType } from './storage.js';
