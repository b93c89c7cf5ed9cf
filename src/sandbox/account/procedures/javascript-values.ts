import { isSemiStructured, isTimestamp } from '../../syntax/types.js';
import { bindValue, formatInstant } from '../../translate/index.js';
import type { TypedValue } from '../context.js';
import type { Realm } from './javascript-realm.js';

/** The timestamp behind each SfDate, which is the only kind of date that can be bound. */
const timestamps = new WeakMap<object, TypedValue>();

export function toJavaScript(typed: TypedValue, realm: Realm, timeZone: string): unknown {
  const { type, value } = typed;
  if (value === null) return null;
  if (isSemiStructured(type)) return realm.parse(JSON.stringify(value));
  if (type.kind === 'number' || type.kind === 'float') return Number(value);
  if (typeof value !== 'string') return value;
  if (type.kind === 'binary') return Uint8Array.from(Buffer.from(value, 'hex'));
  if (type.kind === 'date') return realm.date(fromWallTime(`${value}T00:00:00`, timeZone));
  if (!isTimestamp(type)) return value;
  const milliseconds = type.kind === 'timestamp_ntz' ? fromWallTime(value, timeZone) : Date.parse(value);
  const date = Object.assign(realm.date(milliseconds), {
    getEpochSeconds: () => Math.floor(milliseconds / 1000),
    getNanoSeconds: () => Number((/\.(\d+)/.exec(value)?.[1] ?? '').padEnd(9, '0')),
    getScale: () => 9,
    getTimezone: () => offsetOf(value),
  });
  timestamps.set(date, typed);
  return date;
}

/** Undefined for what Snowflake cannot bind. */
export function toBind(value: unknown): TypedValue | undefined {
  if (value === null || typeof value === 'string' || (typeof value === 'number' && Number.isFinite(value)))
    return bindValue(value);
  return typeof value === 'object' ? timestamps.get(value) : undefined;
}

/** Node 20 formats no more decimals than this. */
const MAX_INTL_SCALE = 20;

export function asString({ type, value }: TypedValue): string | null {
  if (value === null) return null;
  if (type.kind === 'number' && typeof value === 'number') {
    // Intl is slow, and most numbers are counts.
    if (type.scale === 0 && Number.isSafeInteger(value)) return String(value);
    if (type.scale > MAX_INTL_SCALE) {
      const digits = value.toLocaleString('en-US', { useGrouping: false, maximumSignificantDigits: 17 });
      const [whole, fraction = ''] = digits.split('.');
      return `${whole}.${fraction.padEnd(type.scale, '0').slice(0, type.scale)}`;
    }
    // toFixed would show the digits of the double, which the decimal does not have.
    return value.toLocaleString('en-US', {
      useGrouping: false,
      minimumFractionDigits: type.scale,
      maximumFractionDigits: type.scale,
    });
  }
  if (typeof value !== 'string' || isSemiStructured(type)) return JSON.stringify(value);
  return isTimestamp(type) ? value.replace('T', ' ').replace(/([+-]\d\d):(\d\d)$/, ' $1$2') : value;
}

/** The minutes east of UTC that ISO text ends with. */
export function offsetOf(text: string): number {
  const [, sign = '+', hours = '0', minutes = '0'] = /([+-])(\d\d):(\d\d)$/.exec(text) ?? [];
  return Number(`${sign}1`) * (Number(hours) * 60 + Number(minutes));
}

function fromWallTime(text: string, timeZone: string): number {
  const wall = Date.parse(`${text}Z`);
  const shifted = (guess: number): number => wall - offsetOf(formatInstant(guess * 1000, timeZone)) * 60_000;
  return shifted(shifted(wall));
}
