import * as types from '../syntax/types.js';
import type { SqlType } from '../syntax/types.js';
import { cast } from './convert/cast.js';
import { jsonFromText, parseJson } from './convert/variant.js';
import type { Environment } from './environment.js';
import { storageType } from './storage.js';
import { stored, type Typed, typed } from './typed.js';

const ENGINE_TYPES: readonly (readonly [RegExp, SqlType])[] = [
  [/\]$/, types.ARRAY],
  [/^(?:STRUCT|MAP)\(/, types.OBJECT],
  [/^(?:JSON|VARIANT)$/, types.VARIANT],
  [/^U?(?:(?:TINY|SMALL|BIG|HUGE)INT|INTEGER)$/, types.INTEGER],
  [/^(?:FLOAT|DOUBLE)$/, types.FLOAT],
  [/^BOOLEAN$/, types.BOOLEAN],
  [/^BLOB$/, types.BINARY],
  [/^DATE$/, types.DATE],
  [/^TIMESTAMP(?:TZ| WITH TIME ZONE)/, types.TIMESTAMP_LTZ],
  [/^TIMESTAMP/, types.TIMESTAMP_NTZ],
  [/^TIME/, types.TIME],
];

/** The Snowflake type that a file's column gets when none is declared. */
export function fromEngineType(engineType: string): SqlType {
  const [, precision, scale] = /^DECIMAL\((\d+), ?(\d+)\)$/.exec(engineType) ?? [];
  if (precision) return types.numberType(Number(precision), Number(scale));
  return ENGINE_TYPES.find(([pattern]) => pattern.test(engineType))?.[1] ?? types.TEXT;
}

function asFound(sql: string, engineType: string): Typed {
  const type = fromEngineType(engineType);
  if (types.isSemiStructured(type)) return typed(jsonFromText(`to_json(${sql})`), type);
  const isNative = engineType === storageType(type) || (type.kind === 'number' && !engineType.startsWith('U'));
  // Through text, so that a 32-bit 0.1 stays 0.1.
  return isNative ? typed(sql, type) : stored(engineType === 'FLOAT' ? `CAST(${sql} AS VARCHAR)` : sql, type);
}

/** A file's column as a table of the given type stores it. Text in a semi-structured column is JSON. */
export function importColumn(
  sql: string,
  engineType: string,
  type: SqlType,
  env: Pick<Environment, 'timeZone'>,
): string {
  const found = asFound(sql, engineType);
  const value = found.type.kind === 'text' && types.isSemiStructured(type) ? parseJson(found) : found;
  return cast(value, type, env.timeZone).sql;
}
