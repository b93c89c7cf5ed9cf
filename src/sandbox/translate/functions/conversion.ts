import { checkedNumberType } from '../../syntax/data-type.js';
import { unsupported } from '../../syntax/errors.js';
import * as types from '../../syntax/types.js';
import type { SqlType } from '../../syntax/types.js';
import { cast, isTemporal, parseText, tryCast, unrecognized } from '../convert/cast.js';
import { formatNumber, stripNumberFormat } from '../convert/number-formats.js';
import { formatTime } from '../convert/time-formats.js';
import { fromEpoch } from '../convert/zones.js';
import { raise } from '../runtime-errors.js';
import { constantOf, invalidArguments, stored, type Typed, typed } from '../typed.js';
import { type Build, type Family, type Invocation, scalar } from './definition.js';

function isLenient({ name }: Invocation): boolean {
  return name.startsWith('TRY_');
}

function convert(invocation: Invocation, value: Typed, type: SqlType, format?: Typed): Typed {
  const { name, zone } = invocation;
  if (!format) return (isLenient(invocation) && value.type.kind !== 'null' ? tryCast : cast)(value, type, zone);
  if (!['text', 'variant', 'null'].includes(value.type.kind)) throw invalidArguments(name, [value, format]);
  const [text, model] = [cast(value, types.TEXT, zone).sql, constantOf(format, 'a format')];
  const parsed = isTemporal(type)
    ? parseText(text, type, zone, model)
    : parseText(stripNumberFormat(text, model), type, zone);
  if (isLenient(invocation)) return typed(parsed, type);
  const mismatch = raise(
    '100096',
    '22007',
    `Can't parse '%s' as ${type.kind.replace(/_.*/, '')} with format '${model}'`,
    text,
  );
  return typed(`coalesce(${parsed}, ${isTemporal(type) ? mismatch : unrecognized(text, type)})`, type);
}

function to(type: SqlType): Build {
  return (invocation, value, format?: Typed) => convert(invocation, value, type, format);
}

const toNumber: Build = (invocation, value, ...rest) => {
  const format = rest[0]?.type.kind === 'text' ? rest[0] : undefined;
  const sizes = rest.slice(format ? 1 : 0).map((size) => Number(constantOf(size, 'a precision or scale')));
  return convert(invocation, value, checkedNumberType(...sizes), format);
};

function toTimestamp(type: SqlType): Build {
  return (invocation, value, second?: Typed) => {
    if (second?.type.kind !== 'number') return convert(invocation, value, type, second);
    if (isLenient(invocation) || !['number', 'null'].includes(value.type.kind))
      throw invalidArguments(invocation.name, [value, second]);
    const factor = (10 ** (6 - Number(constantOf(second, 'a scale')))).toFixed(3);
    return fromEpoch(
      `CAST(trunc(${stored(value.sql, types.numberType(30, 6)).sql} * ${factor}) AS BIGINT)`,
      type,
      invocation.zone,
    );
  };
}

const toText: Build = ({ name, zone }, value, format?: Typed) => {
  if (!format || value.type.kind === 'null') return cast(value, types.TEXT, zone);
  const model = constantOf(format, 'a format');
  if (isTemporal(value.type)) return typed(formatTime(value, model, zone), types.TEXT);
  if (types.isNumeric(value.type)) return typed(formatNumber(value.sql, model), types.TEXT);
  if (value.type.kind !== 'binary') throw invalidArguments(name, [value, format]);
  return typed(`${binaryFormat(model).encode}(${value.sql})`, types.TEXT);
};

function binaryFormat(model: string): { encode: string; decode: string } {
  if (/^HEX$/i.test(model)) return { encode: 'hex', decode: 'unhex' };
  if (/^BASE64$/i.test(model)) return { encode: 'to_base64', decode: 'from_base64' };
  if (/^UTF-?8$/i.test(model)) return { encode: 'decode', decode: 'encode' };
  throw unsupported(`the binary format '${model}'`);
}

const toBinary: Build = (invocation, value, format?: Typed) => {
  const model = format ? constantOf(format, 'a format') : 'HEX';
  if (/^HEX$/i.test(model)) return convert(invocation, value, types.BINARY);
  const bytes = `${binaryFormat(model).decode}(${cast(value, types.TEXT, invocation.zone).sql})`;
  return typed(isLenient(invocation) ? `try(${bytes})` : bytes, types.BINARY);
};

/** DATE also reads a whole number as it would the same digits in text. */
const date: Build = (invocation, value, format?: Typed) =>
  convert(
    invocation,
    value.type.kind === 'number' ? cast(value, types.TEXT, invocation.zone) : value,
    types.DATE,
    format,
  );

export const CONVERSION_FUNCTIONS: Family = {
  'TO_VARCHAR TO_CHAR': scalar('any text?', toText),
  'TO_NUMBER TO_DECIMAL TO_NUMERIC TRY_TO_NUMBER TRY_TO_DECIMAL TRY_TO_NUMERIC': scalar(
    'any any? integer? integer?',
    toNumber,
  ),
  'TO_DOUBLE TRY_TO_DOUBLE': scalar('any text?', to(types.FLOAT)),
  'TO_BOOLEAN TRY_TO_BOOLEAN': scalar('any', to(types.BOOLEAN)),
  'TO_BINARY TRY_TO_BINARY': scalar('any text?', toBinary),
  'TO_DATE TRY_TO_DATE': scalar('any text?', to(types.DATE)),
  DATE: scalar('any text?', date),
  'TO_TIME TRY_TO_TIME TIME': scalar('any text?', to(types.TIME)),
  'TO_TIMESTAMP TRY_TO_TIMESTAMP TO_TIMESTAMP_NTZ TRY_TO_TIMESTAMP_NTZ': scalar(
    'any any?',
    toTimestamp(types.TIMESTAMP_NTZ),
  ),
  'TO_TIMESTAMP_LTZ TRY_TO_TIMESTAMP_LTZ': scalar('any any?', toTimestamp(types.TIMESTAMP_LTZ)),
  'TO_TIMESTAMP_TZ TRY_TO_TIMESTAMP_TZ': scalar('any any?', toTimestamp(types.TIMESTAMP_TZ)),
  TO_VARIANT: scalar('any', (invocation, value) => ({
    ...convert(invocation, value, types.VARIANT),
    ...(isTemporal(value.type) && { wraps: value.type }),
  })),
  TO_ARRAY: scalar('any', to(types.ARRAY)),
  TO_OBJECT: scalar('any', to(types.OBJECT)),
};
