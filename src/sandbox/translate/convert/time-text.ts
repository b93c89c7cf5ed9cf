import { INTEGER, type SqlType, TIMESTAMP_NTZ } from '../../syntax/types.js';
import { quote } from '../storage.js';
import { sharing, type Typed, typed } from '../typed.js';
import { hasOffset, parseWithFormat, withEitherMonthName, withMicroseconds } from './time-formats.js';
import { atOffset, fromEpoch, fromWallClock, zoned } from './zones.js';

const CLOCK = String.raw`(?:[01]?\d|2[0-3]):\d\d?(?::\d\d?(?:\.\d{1,9})?)?`;
const OFFSET = String.raw`(Z|[+-]\d\d?)(?::?(\d\d))?`;
const ISO = String.raw`^ *(\d{4}-\d\d?-\d\d?(?:[T ]${CLOCK})?) *(?:${OFFSET})? *$`;
const OTHER_FORMATS = [
  '%Y-%m-%d %H',
  '%Y-%m-%dT%H',
  '%d-%b-%Y',
  '%m/%d/%Y',
  '%m/%d/%Y %H:%M:%S',
  '%a %b %d %H:%M:%S %Y',
  '%a, %d %b %Y %H:%M:%S',
  '%a, %d %b %Y %H:%M:%S.%f',
  '%a, %d %b %Y %I:%M:%S %p',
  '%a, %d %b %Y %I:%M:%S.%f %p',
].flatMap(withEitherMonthName);
const CLOCK_FORMATS = ['%I:%M:%S.%f %p', '%I:%M:%S %p', '%I:%M %p'].map(quote);
const OFFSET_AFTER_CLOCK = String.raw`(:\d\d(?:\.\d+)?(?: [AP]M)?) *${OFFSET}( \d{4})? *$`;

function offsetOf(text: string): string {
  const group = (index: number): string => `regexp_extract(${text}, '${OFFSET_AFTER_CLOCK}', ${index})`;
  const minutes = `coalesce(TRY_CAST(${group(3)} AS INTEGER), 0) * CASE WHEN ${group(2)} LIKE '-%' THEN -1 ELSE 1 END`;
  return `(TRY_CAST(replace(${group(2)}, 'Z', '0') AS INTEGER) * 60 + ${minutes})`;
}

function autoWallClock(text: string, type: SqlType): string {
  if (type.kind === 'time') {
    const clock = `TRY_CAST('1970-01-01 ' || nullif(regexp_extract(${text}, '^ *(${CLOCK}) *(?:${OFFSET})? *$', 1), '') AS TIMESTAMP)`;
    return `coalesce(${clock}, CASE WHEN contains(${text}, ':') THEN try_strptime(${withMicroseconds(text)}, [${CLOCK_FORMATS.join(', ')}]) END)`;
  }
  const other = `try_strptime(regexp_replace(${withMicroseconds(text)}, '${OFFSET_AFTER_CLOCK}', '\\1\\4'), [${OTHER_FORMATS.join(', ')}])`;
  return `coalesce(TRY_CAST(regexp_extract(${text}, '${ISO}', 1) AS TIMESTAMP), CASE WHEN regexp_matches(${text}, '\\d{4}') THEN ${other} END)`;
}

/** The size of a whole number in text tells whether it counts seconds, milli-, micro- or nanoseconds. */
function epochMicros(text: string): string {
  const count = `TRY_CAST(regexp_extract(${text}, '^-?\\d+$') AS BIGINT)`;
  const below = (limit: string): string => `WHEN abs(${count}) < ${limit} THEN ${count}`;
  return `CASE ${below('31536000000')} * 1000000 ${below('31536000000000')} * 1000 ${below('31536000000000000')} ELSE ${count} // 1000 END`;
}

function withOffset(wallClock: string, text: string, type: SqlType, zone: string): Typed {
  if (type.kind !== 'timestamp_ltz' && type.kind !== 'timestamp_tz') return fromWallClock(wallClock, type, zone);
  const parts = [typed(wallClock, TIMESTAMP_NTZ), typed(offsetOf(text), INTEGER)];
  return sharing(parts, (clock, minutes) => fromWallClock(clock.sql, type, zone, minutes.sql));
}

function isRealDate(text: string): boolean {
  const time = Date.parse(text);
  return !Number.isNaN(time) && new Date(time).toISOString().startsWith(text);
}

const PLAIN_ISO =
  /^(\d{4}-\d\d-\d\d)(?:[T ]((?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d+)?) ?(?:(Z)|([+-])(\d\d):?(\d\d))?)?$/;

/** Most literals are plain ISO, and need none of the pattern matching below. */
export function isoLiteral(text: string, type: SqlType, zone: string): Typed | undefined {
  const [, date, clock = '00:00:00', utc, sign, hours, minutes] = PLAIN_ISO.exec(text) ?? [];
  if (date === undefined || !isRealDate(date)) return undefined;
  const wallClock = `TIMESTAMP '${date} ${clock}'`;
  if (!utc && !sign) return fromWallClock(wallClock, type, zone);
  const offset = `(${sign ?? ''}${Number(hours ?? 0) * 60 + Number(minutes ?? 0)})`;
  if (type.kind === 'timestamp_tz') return zoned(atOffset(wallClock, offset), offset);
  return type.kind === 'timestamp_ltz'
    ? typed(atOffset(wallClock, offset), type)
    : fromWallClock(wallClock, type, zone);
}

/** Text as a date, time or timestamp, or NULL. Without a format it is read as Snowflake's AUTO does. */
export function parseTime(text: string, type: SqlType, zone: string, format?: string): string {
  if (format !== undefined && format.toUpperCase() !== 'AUTO') {
    const wallClock = parseWithFormat(text, format);
    if (hasOffset(format)) return withOffset(wallClock, text, type, zone).sql;
    return sharing([typed(wallClock, TIMESTAMP_NTZ)], (clock) => fromWallClock(clock.sql, type, zone)).sql;
  }
  const counted = sharing([typed(epochMicros(text), INTEGER)], (micros) => fromEpoch(micros.sql, type, zone));
  return `coalesce(${withOffset(autoWallClock(text, type), text, type, zone).sql}, ${counted.sql})`;
}
