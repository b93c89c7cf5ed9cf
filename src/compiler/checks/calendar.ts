// Counts only the time in which data is expected, by the wall clock and in closed form.
import * as z from 'zod';
import { join, literal, sql, type Sql } from '../../shared/sql/fragment.js';
import { day, readText, timeZone } from './args.js';
import { refuse } from './refusal.js';

export const DAYS = ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'] as const;
export const DAY = 86_400;
const WEEK = 7 * DAY;

/** A Monday. */
export const ORIGIN = '1900-01-01';

const timeOfDay = readText('bad-calendar', "Write a time of day from '00:00' to '24:00'.", (text) => {
  const [, hours, minutes] = /^(\d\d):([0-5]\d)$/.exec(text) ?? [];
  const seconds = Number(hours) * 3600 + Number(minutes) * 60;
  return seconds <= DAY ? { text, seconds } : undefined;
});

export const calendarSchema = z.strictObject({
  days: z.array(z.enum(DAYS)).min(1).optional(),
  hours: z.strictObject({ from: timeOfDay, to: timeOfDay }).optional(),
  holidays: z.array(day).max(1000).default([]),
  timeZone: timeZone.optional(),
});

export type Calendar = z.output<typeof calendarSchema>;

/** A wall time as the number that `openSeconds` takes. */
export function calendarSeconds(wall: Sql): Sql {
  return sql`DATEDIFF(SECOND, ${literal(ORIGIN)}::TIMESTAMP_NTZ, ${wall})`;
}

/** The seconds between two `calendarSeconds` for which the calendar is open. */
export function openSeconds({ days = [...DAYS], hours, holidays }: Calendar, since: Sql, until: Sql): Sql {
  const [from, to] = [hours?.from.seconds ?? 0, hours?.to.seconds ?? DAY];
  if (from >= to)
    refuse('bad-calendar', "The calendar's hours end before they start.", 'Make `from` earlier than `to`.');
  const open = DAYS.flatMap((name, index) => (days.includes(name) ? [index * DAY] : []));
  const closed = [...new Set(holidays)]
    .sort()
    .map((holiday) => (Date.parse(holiday) - Date.parse(ORIGIN)) / 1000)
    .filter((midnight) => open.includes(midnight % WEEK));
  const passed = (time: Sql, midnight: number): Sql =>
    sql`LEAST(GREATEST(${time} - ${literal(midnight + from)}, 0), ${literal(to - from)})`;
  const openBefore = (time: Sql): Sql => {
    const inWeek = sql`MOD(${time}, ${literal(WEEK)})`;
    const weeks = sql`(${time} - ${inWeek}) / ${literal(WEEK)} * ${literal(open.length * (to - from))}`;
    return join([weeks, ...open.map((midnight) => passed(inWeek, midnight))], ' + ');
  };
  const lost = closed.map((midnight) => sql`(${passed(until, midnight)} - ${passed(since, midnight)})`);
  // The hour that repeats when clocks go back can put `since` after `until`.
  return sql`GREATEST(${join([openBefore(until), sql`(${openBefore(since)})`, ...lost], ' - ')}, 0)`;
}

/** The same calendar, open for the whole of each period that it is open in. */
export function inWholePeriods(calendar: Calendar, seconds: number): Calendar {
  const { from, to } = calendar.hours ?? {};
  if (from === undefined || to === undefined || from.seconds >= to.seconds) return calendar;
  const hours = {
    from: { ...from, seconds: Math.floor(from.seconds / seconds) * seconds },
    to: { ...to, seconds: Math.ceil(to.seconds / seconds) * seconds },
  };
  return { ...calendar, hours };
}

export function describeCalendar({ days, hours, holidays }: Calendar, zone: string): string {
  const parts = [
    days === undefined ? 'every day' : DAYS.filter((name) => days.includes(name)).join(', '),
    ...(hours === undefined ? [] : [`from ${hours.from.text} to ${hours.to.text}`]),
    `in ${zone}`,
    ...(holidays.length === 0 ? [] : [`but for ${holidays.length} holiday${holidays.length === 1 ? '' : 's'}`]),
  ];
  return `counting ${parts.join(' ')}`;
}
