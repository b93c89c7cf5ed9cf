import { pad, readMoment, type Moment } from './dates.js';

const MINUTE = 60_000;
const DAY = 1440 * MINUTE;
const formats = new Map<string, Intl.DateTimeFormat>();

function offsetAt(instant: number, timeZone: string): number {
  if (timeZone === 'UTC') return 0;
  const format = formats.get(timeZone) ?? new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' });
  formats.set(timeZone, format);
  const [, sign, hours = 0, minutes = 0] = /GMT([-+])(\d\d):(\d\d)/.exec(format.format(instant)) ?? [];
  return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes));
}

function wallMilliseconds({ date, time = '00:00:00' }: Moment): number {
  return Date.parse(`${date}T${time.slice(0, 8)}Z`);
}

/** With its own offset, or with the one that `timeZone` had then. A time that happens twice is the earlier. */
export function withOffset(moment: Moment, timeZone: string): string {
  const offset = moment.offsetMinutes ?? offsetOfWallTime(wallMilliseconds(moment), timeZone);
  const size = Math.abs(offset);
  return `${moment.date} ${moment.time ?? '00:00:00'}${offset < 0 ? '-' : '+'}${pad(Math.floor(size / 60))}:${pad(size % 60)}`;
}

function offsetOfWallTime(wall: number, timeZone: string): number {
  const before = offsetAt(wall - DAY, timeZone);
  return offsetAt(wall - before * MINUTE, timeZone) === before ? before : offsetAt(wall + DAY, timeZone);
}

/** As the clocks of `timeZone` showed it. */
export function wallTime(moment: Moment, timeZone: string): string {
  if (moment.offsetMinutes === undefined) return `${moment.date} ${moment.time ?? '00:00:00'}`;
  const instant = wallMilliseconds(moment) - moment.offsetMinutes * MINUTE;
  const wall = new Date(instant + offsetAt(instant, timeZone) * MINUTE).toISOString();
  return `${wall.slice(0, 10)} ${wall.slice(11, 19)}${moment.time?.slice(8) ?? ''}`;
}

/** An ISO date or time, in UTC unless it says otherwise. */
export function readInstant(text: string): Date | undefined {
  const moment = /^\d{4}-/.test(text) ? readMoment(text, 'dmy') : undefined;
  return moment === undefined ? undefined : new Date(withOffset(moment, 'UTC').replace(' ', 'T'));
}
