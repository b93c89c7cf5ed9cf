import type { Cursor } from './cursor.js';
import { compilationError, unsupported } from './errors.js';
import * as types from './types.js';
import type { SqlType } from './types.js';

type TypeRule = (cursor: Cursor) => SqlType;

function sizes(cursor: Cursor): number[] {
  return cursor.at('(') ? cursor.parenthesized(() => cursor.list(() => cursor.integer())) : [];
}

export function checkedNumberType(precision: number = types.MAX_PRECISION, scale: number = 0): types.NumberType {
  if (precision < 1 || precision > types.MAX_PRECISION) {
    throw compilationError('001042', '22023', `Invalid number precision: ${precision}. Must be between 0 and 38.`);
  }
  if (scale < 0 || scale > Math.min(precision, 37)) {
    throw compilationError('001043', '22023', `Invalid number scale: ${scale}. Must be between 0 and ${precision}.`);
  }
  return types.numberType(precision, scale);
}

function text(defaultLength: number): TypeRule {
  return (cursor) => {
    const fallback = cursor.accept('VARYING') ? types.DEFAULT_TEXT_LENGTH : defaultLength;
    return { kind: 'text', length: sizes(cursor)[0] ?? fallback };
  };
}

function sized(type: SqlType): TypeRule {
  return (cursor) => {
    sizes(cursor);
    return type;
  };
}

function timestamp(cursor: Cursor): SqlType {
  sizes(cursor);
  if (cursor.accept('WITH', 'LOCAL', 'TIME', 'ZONE')) return types.TIMESTAMP_LTZ;
  if (cursor.accept('WITH', 'TIME', 'ZONE')) return types.TIMESTAMP_TZ;
  cursor.accept('WITHOUT', 'TIME', 'ZONE');
  return types.TIMESTAMP_NTZ;
}

function double(cursor: Cursor): SqlType {
  cursor.accept('PRECISION');
  return types.FLOAT;
}

function unstructured(type: SqlType): TypeRule {
  return (cursor) => {
    if (cursor.at('(')) throw unsupported('structured types');
    return type;
  };
}

const SPELLINGS: Readonly<Record<string, TypeRule>> = {
  'NUMBER DECIMAL DEC NUMERIC': (cursor) => checkedNumberType(...sizes(cursor)),
  'INT INTEGER BIGINT SMALLINT TINYINT BYTEINT': () => types.INTEGER,
  'FLOAT FLOAT4 FLOAT8 REAL': () => types.FLOAT,
  DOUBLE: double,
  'VARCHAR STRING TEXT VARCHAR2 NVARCHAR NVARCHAR2': text(types.DEFAULT_TEXT_LENGTH),
  'CHAR CHARACTER NCHAR': text(1),
  'BINARY VARBINARY': sized(types.BINARY),
  BOOLEAN: () => types.BOOLEAN,
  DATE: () => types.DATE,
  TIME: sized(types.TIME),
  TIMESTAMP: timestamp,
  'TIMESTAMP_NTZ TIMESTAMPNTZ DATETIME': sized(types.TIMESTAMP_NTZ),
  'TIMESTAMP_LTZ TIMESTAMPLTZ': sized(types.TIMESTAMP_LTZ),
  'TIMESTAMP_TZ TIMESTAMPTZ': sized(types.TIMESTAMP_TZ),
  VARIANT: () => types.VARIANT,
  OBJECT: unstructured(types.OBJECT),
  ARRAY: unstructured(types.ARRAY),
};

const RULES = new Map(
  Object.entries(SPELLINGS).flatMap(([names, rule]) => names.split(' ').map((name) => [name, rule] as const)),
);
const BEYOND_THE_SANDBOX = new Set([
  'GEOGRAPHY',
  'GEOMETRY',
  'VECTOR',
  'MAP',
  'FILE',
  'DECFLOAT',
  'UUID',
  'INTERVAL',
  'PERIOD',
  'IPADDRESS',
]);

export function atDataType(cursor: Cursor): boolean {
  return RULES.has(cursor.keyword());
}

export function parseDataType(cursor: Cursor): SqlType {
  if (cursor.peek().kind !== 'word') throw cursor.unexpected();
  const name = cursor.next().value;
  const rule = RULES.get(name);
  if (rule) return rule(cursor);
  if (BEYOND_THE_SANDBOX.has(name)) throw unsupported(`the type ${name}`);
  throw compilationError('002040', '42601', `Unsupported data type '${name}'.`);
}
