import { type SqlType, TIMESTAMP_TZ } from '../../syntax/types.js';
import { quote, storageType } from '../storage.js';
import { type Typed, typed } from '../typed.js';

// DuckDB's calendar functions are ten times slower than arithmetic on microseconds, so UTC avoids them.
const UTC = quote('UTC');

export function shifted(instant: string, micros: string): string {
  return `make_timestamptz(epoch_us(${instant}) + ${micros})`;
}

/** The wall clock of an instant. `zone` is SQL. */
export function toWallClock(instant: string, zone: string): string {
  return zone === UTC ? `make_timestamp(epoch_us(${instant}))` : `timezone(${zone}, ${instant})`;
}

/** The instant of a wall clock. Of an hour that happens twice Snowflake takes the first, and DuckDB the second. */
export function toInstant(wallClock: string, zone: string): string {
  if (zone === UTC) return `make_timestamptz(epoch_us(${wallClock}))`;
  const viaHourBefore = shifted(`timezone(${zone}, ${wallClock} - INTERVAL 1 HOUR)`, '3600000000');
  return `least(timezone(${zone}, ${wallClock}), ${viaHourBefore})`;
}

export function offsetIn(instant: string, zone: string): string {
  return zone === UTC ? '0' : `((epoch_us(timezone(${zone}, ${instant})) - epoch_us(${instant})) // 60000000)`;
}

export function atOffset(wallClock: string, minutes: string): string {
  return shifted(wallClock, `${minutes} * CAST(-60000000 AS BIGINT)`);
}

export function zoned(instant: string, minutes: string): Typed {
  const value = `CAST(row(${instant}, ${minutes}) AS ${storageType(TIMESTAMP_TZ)})`;
  return typed(`CASE WHEN ${instant} IS NOT NULL THEN ${value} END`, TIMESTAMP_TZ);
}

/** A date or timestamp as a DuckDB TIMESTAMPTZ. */
export function instantOf(value: Typed, zone: string): string {
  if (value.type.kind === 'timestamp_ltz') return value.sql;
  if (value.type.kind === 'timestamp_tz') return `struct_extract(${value.sql}, 'instant')`;
  return toInstant(wallClockOf(value, zone), quote(zone));
}

/** The offset from UTC in which a date or timestamp is shown. */
export function minutesOf(value: Typed, zone: string): string {
  if (value.type.kind === 'timestamp_tz') return `struct_extract(${value.sql}, 'minutes')`;
  return offsetIn(instantOf(value, zone), quote(zone));
}

/** A date, time or timestamp as a DuckDB TIMESTAMP. */
export function wallClockOf(value: Typed, zone: string): string {
  switch (value.type.kind) {
    case 'timestamp_ntz':
      return value.sql;
    case 'timestamp_ltz':
      return toWallClock(value.sql, quote(zone));
    case 'timestamp_tz':
      return `make_timestamp(epoch_us(${instantOf(value, zone)}) + ${minutesOf(value, zone)} * CAST(60000000 AS BIGINT))`;
    case 'time':
      return `(DATE '1970-01-01' + ${value.sql})`;
    default:
      return `CAST(${value.sql} AS TIMESTAMP)`;
  }
}

/** A wall clock as a date, time or timestamp. `minutes` is its offset, and may be NULL for the session's. */
export function fromWallClock(wallClock: string, type: SqlType, zone: string, minutes?: string): Typed {
  if (type.kind === 'timestamp_ntz') return typed(wallClock, type);
  if (type.kind === 'date' || type.kind === 'time') return typed(`CAST(${wallClock} AS ${storageType(type)})`, type);
  const inSession = toInstant(wallClock, quote(zone));
  const instant = minutes ? `coalesce(${atOffset(wallClock, minutes)}, ${inSession})` : inSession;
  if (type.kind === 'timestamp_ltz') return typed(instant, type);
  return zoned(instant, `((epoch_us(${wallClock}) - epoch_us(${instant})) // 60000000)`);
}

/** Microseconds since 1970 as a date, time or timestamp. Those without a zone are read in UTC. */
export function fromEpoch(micros: string, type: SqlType, zone: string): Typed {
  const instant = `make_timestamptz(${micros})`;
  if (type.kind === 'timestamp_ltz') return typed(instant, type);
  if (type.kind === 'timestamp_tz') return zoned(instant, offsetIn(instant, quote(zone)));
  return fromWallClock(`make_timestamp(${micros})`, type, zone);
}
