import { DAY, HOUR, MINUTE } from './units.js';

/** Snowflake's five-field cron, matched against the wall clock of a zone. */
export interface Cron {
  readonly minutes: readonly number[];
  readonly hours: readonly number[];
  readonly months: readonly number[];
  /** Null where the field is `*`. `last` is `L`. */
  readonly days: { readonly numbers: readonly number[]; readonly last: boolean } | null;
  /** Null where the field is `*`. `last` holds the weekdays written like `5L`. */
  readonly weekdays: { readonly numbers: readonly number[]; readonly last: readonly number[] } | null;
  readonly zone: string;
}

const MONTHS = ['JAN', 'FEB', 'MAR', 'APR', 'MAY', 'JUN', 'JUL', 'AUG', 'SEP', 'OCT', 'NOV', 'DEC'];
const WEEKDAYS = ['SUN', 'MON', 'TUE', 'WED', 'THU', 'FRI', 'SAT'];
const LEAP_YEAR = 2024;
// Intl also takes abbreviations such as PST, which the IANA database does not have.
const SHORT_ZONES = /^(UTC|UCT|GMT|EST|MST|HST|CET|EET|MET|WET|PRC|ROC|ROK|GB|NZ)$/i;

/** Reads `<minute> <hour> <day> <month> <weekday> <zone>`; null if Snowflake would refuse it. */
export function parseCron(text: string): Cron | null {
  const [minute = '', hour = '', day = '', month = '', weekday = '', zone = '', ...rest] = text.trim().split(/\s+/);
  if (rest.length > 0 || !isZone(zone)) return null;
  const dayItems = items(day);
  const weekdayItems = items(weekday);
  const isLastWeekday = (item: string): boolean => /^\dL$/.test(item);
  const minutes = expand(items(minute), 0, 59);
  const hours = expand(items(hour), 0, 23);
  const months = expand(items(month), 1, 12, MONTHS);
  const days = expand(
    dayItems.filter((item) => item !== 'L'),
    1,
    31,
  );
  const weekdays = expand(
    weekdayItems.filter((item) => !isLastWeekday(item)),
    0,
    6,
    WEEKDAYS,
  );
  const lastWeekdays = expand(
    weekdayItems.filter(isLastWeekday).map((item) => item.slice(0, 1)),
    0,
    6,
  );
  if (!minutes || !hours || !months || !days || !weekdays || !lastWeekdays) return null;
  const cron: Cron = {
    minutes,
    hours,
    months,
    days: day === '*' ? null : { numbers: days, last: dayItems.includes('L') },
    weekdays: weekday === '*' ? null : { numbers: weekdays, last: lastWeekdays },
    zone,
  };
  return everOccurs(cron) ? cron : null;
}

/** The first matching instant after `after`. A wall time that happens twice matches twice; a skipped one never. */
export function nextCronTime(cron: Cron, after: number): number {
  let time = (Math.floor(after / MINUTE) + 1) * MINUTE;
  for (;;) {
    const wall = wallClock(time, cron.zone);
    const hour = wall.getUTCHours();
    const minute = wall.getUTCMinutes();
    const toNextHour = HOUR - minute * MINUTE;
    if (!matchesDay(cron, wall)) {
      // Stops short of midnight, because the clocks may go forward on the way.
      time += toNextHour + Math.max(0, DAY - (hour + 3) * HOUR);
      continue;
    }
    const next = cron.hours.includes(hour) ? cron.minutes.find((each) => each >= minute) : undefined;
    if (next === minute) return time;
    time += next === undefined ? toNextHour : (next - minute) * MINUTE;
  }
}

/** The shortest gap between two runs, in minutes, ignoring clock changes. */
export function shortestGap(cron: Cron): number {
  const times = cron.hours.flatMap((hour) => cron.minutes.map((minute) => hour * 60 + minute));
  const firstTomorrow = (times[0] ?? 0) + DAY / MINUTE;
  return Math.min(...times.map((time, index) => (times[index + 1] ?? firstTomorrow) - time));
}

function items(field: string): string[] {
  return field.toUpperCase().split(',');
}

function expand(list: readonly string[], min: number, max: number, names: readonly string[] = []): number[] | null {
  const valueOf = (word: string): number => (names.includes(word) ? names.indexOf(word) + min : Number(word));
  const values = new Set<number>();
  for (const item of list) {
    const match = /^(?:\*|(\d+|[A-Z]{3})(?:-(\d+|[A-Z]{3}))?)(?:\/(\d+))?$/.exec(item);
    if (!match) return null;
    const [, from, to, step] = match;
    const first = from === undefined ? min : valueOf(from);
    const isSingle = from !== undefined && step === undefined;
    const last = to === undefined ? (isSingle ? first : max) : valueOf(to);
    const stride = Number(step ?? 1);
    if (!(first >= min && last <= max && first <= last && stride >= 1)) return null;
    for (let value = first; value <= last; value += stride) values.add(value);
  }
  return [...values].sort((a, b) => a - b);
}

function daysInMonth(year: number, month: number): number {
  return new Date(Date.UTC(year, month, 0)).getUTCDate();
}

function everOccurs({ days, weekdays, months }: Cron): boolean {
  if (days === null || days.last || weekdays !== null) return true;
  return months.some((month) => days.numbers.some((day) => day <= daysInMonth(LEAP_YEAR, month)));
}

function matchesDay({ days, weekdays, months }: Cron, wall: Date): boolean {
  const month = wall.getUTCMonth() + 1;
  if (!months.includes(month)) return false;
  if (days === null && weekdays === null) return true;
  const day = wall.getUTCDate();
  const weekday = wall.getUTCDay();
  const daysLeft = daysInMonth(wall.getUTCFullYear(), month) - day;
  return (
    (days !== null && (days.numbers.includes(day) || (days.last && daysLeft === 0))) ||
    (weekdays !== null && (weekdays.numbers.includes(weekday) || (weekdays.last.includes(weekday) && daysLeft < 7)))
  );
}

const formats = new Map<string, Intl.DateTimeFormat>();

function offsetFormat(zone: string): Intl.DateTimeFormat {
  const format = formats.get(zone) ?? new Intl.DateTimeFormat('en-US', { timeZone: zone, timeZoneName: 'longOffset' });
  formats.set(zone, format);
  return format;
}

function isZone(zone: string): boolean {
  if (!/^[A-Za-z]/.test(zone) || (zone.length <= 3 && !SHORT_ZONES.test(zone))) return false;
  try {
    offsetFormat(zone);
    return true;
  } catch {
    return false;
  }
}

/** A Date whose UTC fields read as the zone's wall clock. */
function wallClock(time: number, zone: string): Date {
  if (zone === 'UTC') return new Date(time);
  const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d\d):(\d\d)/.exec(offsetFormat(zone).format(time)) ?? [];
  return new Date(time + (sign === '-' ? -1 : 1) * (Number(hours) * HOUR + Number(minutes) * MINUTE));
}
