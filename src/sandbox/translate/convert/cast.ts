import { compilationError, type SnowflakeError } from '../../syntax/errors.js';
import * as types from '../../syntax/types.js';
import type { SqlType, TextType } from '../../syntax/types.js';
import { raise } from '../runtime-errors.js';
import { storageType } from '../storage.js';
import { integerDigits, scaleOf, sharing, stored, type Typed, typed } from '../typed.js';
import { defaultFormat, formatTime } from './time-formats.js';
import { isoLiteral, parseTime } from './time-text.js';
import {
  contentOf,
  failedCast,
  isJsonNumber,
  jsonText,
  MARKS,
  scalarOf,
  shownJson,
  toContainer,
  UNSHOWN,
} from './variant.js';
import { fromEpoch, fromWallClock, instantOf, minutesOf, wallClockOf, zoned } from './zones.js';

export function isTemporal(type: SqlType): boolean {
  return type.kind === 'date' || type.kind === 'time' || types.isTimestamp(type);
}

function notCastable(value: Typed, type: SqlType): SnowflakeError {
  const call = `CAST(${types.typeName(value.type)} AS ${types.typeName(type)})`;
  return compilationError('001007', '22023', `invalid type [${call}] for parameter 'TO_${type.kind.toUpperCase()}'`);
}

/** Snowflake shows nine decimals of a FLOAT, in ten to fifteen digits. */
function floatText(sql: string): string {
  const digits = `CASE WHEN abs(${sql}) < 1e5 THEN 9 + length(CAST(CAST(trunc(abs(${sql})) AS INTEGER) AS VARCHAR)) ELSE 15 END`;
  return `CASE WHEN isnan(${sql}) THEN 'NaN' ELSE printf('%.' || ${digits} || 'g', ${sql}) END`;
}

function textOf(value: Typed, zone: string): string {
  const { sql, type } = value;
  if (type.kind === 'text') return sql;
  if (type.kind === 'variant') return contentOf(sql);
  if (types.isSemiStructured(type)) return shownJson(sql);
  if (type.kind === 'binary') return `hex(${sql})`;
  if (type.kind === 'float') return floatText(sql);
  if (isTemporal(type)) return formatTime(value, defaultFormat(value), zone);
  // The widest DECIMAL, because a narrow one prints 0.5 as ".5".
  const widened = scaleOf(type) > 0 ? stored(sql, types.numberType(types.MAX_PRECISION, scaleOf(type))).sql : sql;
  return `CAST(${widened} AS VARCHAR)`;
}

function toText(value: Typed, type: TextType, zone: string, lenient: boolean): Typed {
  const text = textOf(value, zone);
  const fits = type.length >= (value.type.kind === 'text' ? value.type.length : types.DEFAULT_TEXT_LENGTH);
  if (fits) return value.type.kind === 'text' ? { ...value, type } : typed(text, type);
  const tooLong = lenient ? 'NULL' : raise('100078', '22000', "String '%s' is too long and would be truncated", text);
  return typed(`CASE WHEN length(${text}) > ${type.length} THEN ${tooLong} ELSE ${text} END`, type);
}

/** Text as another scalar type, or NULL. */
export function parseText(text: string, type: SqlType, zone: string, format?: string): string {
  if (isTemporal(type)) return parseTime(text, type, zone, format);
  if (type.kind === 'binary')
    return `CASE WHEN regexp_full_match(${text}, '(?:[[:xdigit:]]{2})*') THEN unhex(${text}) END`;
  if (type.kind === 'boolean') {
    const word = `lower(trim(${text}))`;
    return `CASE WHEN ${word} IN ('true', 't', 'yes', 'y', 'on', '1') THEN true WHEN ${word} IN ('false', 'f', 'no', 'n', 'off', '0') THEN false END`;
  }
  // DuckDB reads 1_000 as a number.
  return `TRY_CAST(replace(${text}, '_', '?') AS ${storageType(type)})`;
}

/** Snowflake's error for text that is no value of the type. */
export function unrecognized(text: string, type: SqlType): string {
  if (type.kind === 'boolean') return raise('100037', '22018', "Boolean value '%s' is not recognized", text);
  if (type.kind === 'date') return raise('100040', '22007', "Date '%s' is not recognized", text);
  if (type.kind === 'time') return raise('100108', '22007', "Time '%s' is not recognized", text);
  if (type.kind === 'binary')
    return raise('100115', '22000', "The following string is not a legal hex-encoded value: '%s'", text);
  if (types.isTimestamp(type)) return raise('100035', '22007', "Timestamp '%s' is not recognized", text);
  const outOfRange = raise('100039', '22003', "Numeric value '%s' is out of range", text);
  const notNumeric = raise('100038', '22018', "Numeric value '%s' is not recognized", text);
  return `CASE WHEN regexp_full_match(${text}, '[+-]?\\d+\\.?\\d*') THEN ${outOfRange} ELSE ${notNumeric} END`;
}

function fromText(value: Typed, type: SqlType, zone: string, lenient: boolean): Typed {
  const literal = isTemporal(type) && value.constant !== undefined && isoLiteral(value.constant, type, zone);
  if (literal) return literal;
  const parsed = parseText(value.sql, type, zone);
  return typed(lenient ? parsed : `coalesce(${parsed}, ${unrecognized(value.sql, type)})`, type);
}

/** Reading a time mentions its text many times, so that is bound once. */
function timeInVariant(json: string, type: SqlType, zone: string): string {
  const parsed = `invoke(lambda spelt: ${parseTime('spelt', type, zone)}, ${scalarOf(json, true)})`;
  if (type.kind !== 'timestamp_ntz') return parsed;
  // Unlike a NUMBER, a number in a VARIANT is read in the session's zone.
  const inZone = wallClockOf(typed('make_timestamptz(epoch_us(clock))', types.TIMESTAMP_LTZ), zone);
  return `invoke(lambda clock: CASE WHEN ${isJsonNumber(json)} THEN ${inZone} ELSE clock END, ${parsed})`;
}

function fromVariant(json: string, type: SqlType, zone: string): Typed {
  const attempts = [isTemporal(type) ? timeInVariant(json, type, zone) : parseText(scalarOf(json), type, zone)];
  if (types.isNumeric(type)) attempts.push(`list_position(['false', 'true'], ${jsonText(json)})::INTEGER - 1`);
  if (type.kind === 'boolean')
    attempts.push(`CASE WHEN ${isJsonNumber(json)} THEN CAST(${scalarOf(json)} AS DOUBLE) <> 0 END`);
  const target = { number: 'FIXED', float: 'REAL' }[type.kind as string] ?? type.kind.toUpperCase();
  return stored(`coalesce(${attempts.join(', ')}, ${failedCast(json, target)})`, type);
}

/** The text that a VARIANT shows, with the digits that it only keeps. */
function exactText(value: Typed, zone: string): string {
  const { kind } = value.type;
  if (kind === 'date' || kind === 'binary') return textOf(value, zone);
  if (kind === 'time') return formatTime(value, `HH24:MI:SS"${UNSHOWN}".FF6`, zone);
  const text = formatTime(value, defaultFormat(value).replace('FF3', 'FF6'), zone);
  return `regexp_replace(${text}, '\\.\\d{3}', '\\0${UNSHOWN}')`;
}

function toJson(value: Typed, zone: string): string {
  const { sql, type } = value;
  if (types.isSemiStructured(type)) return sql;
  if (type.kind === 'float') {
    return `to_json('${MARKS.float}' || regexp_replace(to_json(${sql}), '\\.0$', ''))`;
  }
  if (scaleOf(type) > 0) return `CAST(rtrim(rtrim(${textOf(value, zone)}, '0'), '.') AS JSON)`;
  if (type.kind === 'number' || type.kind === 'boolean') return `CAST(${textOf(value, zone)} AS JSON)`;
  if (type.kind === 'text' || type.kind === 'null') return `to_json(CAST(${sql} AS VARCHAR))`;
  return `to_json('${MARKS[type.kind as keyof typeof MARKS]}' || ${exactText(value, zone)})`;
}

function betweenTemporals(value: Typed, type: SqlType, zone: string): Typed {
  if (value.type.kind === 'time' || (value.type.kind === 'date' && type.kind === 'time'))
    throw notCastable(value, type);
  if (type.kind === 'timestamp_ltz') return typed(instantOf(value, zone), type);
  if (type.kind === 'timestamp_tz') return zoned(instantOf(value, zone), minutesOf(value, zone));
  return fromWallClock(wallClockOf(value, zone), type, zone);
}

function betweenScalars(value: Typed, type: SqlType, zone: string): Typed {
  const from = value.type;
  if (isTemporal(from) && isTemporal(type)) return betweenTemporals(value, type, zone);
  if (from.kind === 'number' && types.isTimestamp(type)) {
    return fromEpoch(`CAST(${stored(value.sql, types.numberType(28, 9)).sql} * 1000000 AS BIGINT)`, type, zone);
  }
  if (types.isNumeric(from) && type.kind === 'boolean') return typed(`(${value.sql} <> 0)`, type);
  if (!types.isNumeric(type) || !(types.isNumeric(from) || from.kind === 'boolean')) throw notCastable(value, type);
  const widens =
    from.kind === type.kind && scaleOf(from) === scaleOf(type) && integerDigits(from) <= integerDigits(type);
  return widens ? { ...value, type } : stored(value.sql, type);
}

function convert(value: Typed, type: SqlType, zone: string, lenient: boolean): Typed {
  const from = value.type;
  if (type.kind === 'text') return toText(value, type, zone, lenient);
  if (type.kind === 'variant') return typed(toJson(value, zone), type);
  if (type.kind === 'array') return toContainer(toJson(value, zone), type);
  if (type.kind === 'object' && from.kind !== 'variant') throw notCastable(value, type);
  if (type.kind === 'object') return toContainer(value.sql, type);
  if (from.kind === 'variant') return fromVariant(value.sql, type, zone);
  return from.kind === 'text' ? fromText(value, type, zone, lenient) : betweenScalars(value, type, zone);
}

/** An explicit cast. A lenient one gives NULL for text that does not fit. */
export function cast(value: Typed, type: SqlType, zone: string, lenient: boolean = false): Typed {
  if (type.kind === 'null') return value;
  if (value.type.kind === 'null') return stored('NULL', type);
  if (value.type.kind === type.kind && type.kind !== 'text' && type.kind !== 'number') return value;
  return sharing([value], (operand) => convert(operand, type, zone, lenient));
}

export function tryCast(value: Typed, type: SqlType, zone: string): Typed {
  if (types.isSemiStructured(type) || (value.type.kind !== 'text' && value.type.kind !== type.kind)) {
    const pair = `${types.typeName(value.type)} and ${types.typeName(type)}`;
    throw compilationError('001065', '22023', `Function TRY_CAST cannot be used with arguments of types ${pair}`);
  }
  return cast(value, type, zone, true);
}
