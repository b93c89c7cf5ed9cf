import type { SqlType } from '../syntax/types.js';
import type { Json, TranslatedQuery, Value } from './environment.js';
import { positional, projection } from './projection.js';
import type { Typed } from './typed.js';
import { instantOf, minutesOf } from './convert/zones.js';
import { MARKED } from './convert/variant.js';

function castToText(sql: string): string {
  return `CAST(${sql} AS VARCHAR)`;
}

function asText(value: Typed): string {
  switch (value.type.kind) {
    case 'binary':
      return `hex(${value.sql})`;
    case 'timestamp_ntz':
    case 'timestamp_ltz':
      return `CAST(epoch_us(${value.sql}) AS VARCHAR)`;
    case 'timestamp_tz':
      return `epoch_us(${instantOf(value, 'UTC')}) || ' ' || ${minutesOf(value, 'UTC')}`;
    default:
      return castToText(value.sql);
  }
}

/** The query with every column as text, for `decodeValue`. */
export function fetchSql(query: TranslatedQuery): string {
  const values = positional(query.columns);
  // DuckDB is slow to parse a long list of columns.
  if (values.every((value) => asText(value) === castToText(value.sql))) {
    return `SELECT ${castToText('COLUMNS(*)')} FROM (${query.sql})`;
  }
  return projection(values.map(asText), query);
}

const offsetFormats = new Map<string, Intl.DateTimeFormat>();

function offsetMinutes(milliseconds: number, timeZone: string): number {
  const format =
    offsetFormats.get(timeZone) ?? new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' });
  offsetFormats.set(timeZone, format);
  const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d+):(\d+)/.exec(format.format(milliseconds)) ?? [];
  return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes));
}

function formatWallClock(micros: bigint): string {
  const rest = ((micros % 1000n) + 1000n) % 1000n;
  const text = new Date(Number((micros - rest) / 1000n)).toISOString().slice(0, -1);
  return rest === 0n ? text : text + String(rest).padStart(3, '0');
}

function formatWithOffset(micros: bigint, minutes: number): string {
  const offset = new Date(Math.abs(minutes) * 60_000).toISOString().slice(11, 16);
  return `${formatWallClock(micros + BigInt(minutes) * 60_000_000n)}${minutes < 0 ? '-' : '+'}${offset}`;
}

/** The TIMESTAMP_LTZ value of an instant given in microseconds since 1970. */
export function formatInstant(micros: number | bigint, timeZone: string): string {
  return formatWithOffset(BigInt(micros), offsetMinutes(Number(micros) / 1000, timeZone));
}

function decodeNumber(text: string): number | string {
  const value = Number(text);
  const digits = text.replace(/^[-0.]+/, '').replace(/\.(\d*?)0*$/, '$1');
  const isExact = digits.length <= 15 || (Number.isSafeInteger(value) && !/\.0*[1-9]/.test(text));
  return isExact ? value : text;
}

export function decodeValue(text: string | null, type: SqlType, timeZone: string): Value {
  if (text === null) return null;
  switch (type.kind) {
    case 'number':
      return decodeNumber(text);
    case 'float':
      return Number(text.replace('inf', 'Infinity'));
    case 'boolean':
      return text === 'true';
    case 'timestamp_ntz':
      return formatWallClock(BigInt(text));
    case 'timestamp_ltz':
      return formatInstant(BigInt(text), timeZone);
    case 'timestamp_tz': {
      const [micros = '', minutes] = text.split(' ');
      return formatWithOffset(BigInt(micros), Number(minutes));
    }
    case 'variant':
    case 'object':
    case 'array':
      return parseJson(text);
    default:
      return text;
  }
}

// A VARIANT can hold NaN and the infinities, which JSON cannot: they are read as strings.
const STRING_OR_WORD = /"[^"\\]*(?:\\.[^"\\]*)*"|(NaN|-?Infinity|undefined)/g;
const MARKED_PATTERN = new RegExp(MARKED, 'g');

function parseJson(stored: string): Json {
  const text = stored.replace(MARKED_PATTERN, '$1');
  const strict = /NaN|Infinity|undefined/.test(text)
    ? text.replace(STRING_OR_WORD, (match, word?: string) =>
        word === 'undefined' ? 'null' : word ? `"${word}"` : match,
      )
    : text;
  return JSON.parse(strict) as Json;
}
