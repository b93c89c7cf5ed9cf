import type { DateOrder } from './types.js';

/** A date and time as written. */
export interface Moment {
  /** YYYY-MM-DD */
  readonly date: string;
  /** HH:MM:SS and any fraction */
  readonly time?: string;
  readonly offsetMinutes?: number;
}

const MONTHS = 'january february march april may june july august september october november december'.split(' ');
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +/i;
const YEAR_FIRST = /^(\d{4})([-/.])(\d\d?)\2(\d\d?)(?!\d)|^(\d{4})(\d\d)(\d\d)(?!\d)/;
const YEAR_LAST = /^(\d\d?)([-/]|\. ?)(\d\d?)\2(\d{4}|\d\d)(?!\d)/;
const DAY_THEN_NAME = /^(\d\d?)(?:st|nd|rd|th|\.)?[- /]?([a-z]{3,9})\.?,?[- /]?(\d{4}|\d\d)(?!\d)/i;
const NAME_THEN_DAY = /^([a-z]{3,9})\.?[- ](\d\d?)(?:st|nd|rd|th)?,?[- ](\d{4})(?!\d)/i;
const CLOCK = /^(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)?(?:\s?([ap])\.?m\.?)?/i;
const ZONE = /^\s*(?:z|utc|gmt|(?:utc|gmt)?([-+])(\d\d?)(?::?(\d\d))?)$/i;

/** Snowflake's default TWO_DIGIT_CENTURY_START. */
const CENTURY_START = 1970;

export const pad = (value: number, width = 2): string => String(value).padStart(width, '0');

/** `order` matters only where both day and month are numbers and come before the year. */
export function readMoment(written: string, order: DateOrder): Moment | undefined {
  const text = written.replace(WEEKDAY, '');
  const found = matchDate(text, order);
  const date = found === undefined ? undefined : calendarDate(found);
  if (found === undefined || date === undefined) return undefined;
  const rest = text.slice(found.length);
  if (rest === '') return { date };
  const clock = matchClock(rest.replace(/^(?:T|,?\s+)/i, ''));
  if (clock === undefined) return undefined;
  if (clock.rest === '') return { date, time: clock.time };
  const [zone, sign, hours = '0', minutes = '0'] = ZONE.exec(clock.rest) ?? [];
  if (zone === undefined || Number(hours) > 14 || Number(minutes) > 59) return undefined;
  return { date, time: clock.time, offsetMinutes: (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) };
}

export function readTime(text: string): string | undefined {
  const clock = matchClock(text);
  return clock?.rest === '' ? clock.time : undefined;
}

interface DateParts {
  readonly year?: string;
  readonly month: number;
  readonly day: number;
  readonly length: number;
}

function matchDate(text: string, order: DateOrder): DateParts | undefined {
  const parts = (match: RegExpExecArray, year: string | undefined, month: unknown, day: unknown): DateParts => ({
    year,
    month: Number(month),
    day: Number(day),
    length: match[0].length,
  });
  let match = YEAR_FIRST.exec(text);
  if (match !== null) return parts(match, match[1] ?? match[5], match[3] ?? match[6], match[4] ?? match[7]);
  match = YEAR_LAST.exec(text);
  if (match !== null) {
    // Nobody who writes dates with dots puts the month first.
    const dayFirst = order === 'dmy' || match[2]?.startsWith('.');
    return dayFirst ? parts(match, match[4], match[3], match[1]) : parts(match, match[4], match[1], match[3]);
  }
  match = DAY_THEN_NAME.exec(text);
  if (match !== null) return parts(match, match[3], monthNumber(match[2]), match[1]);
  match = NAME_THEN_DAY.exec(text);
  return match === null ? undefined : parts(match, match[3], monthNumber(match[1]), match[2]);
}

function monthNumber(name = ''): number {
  return MONTHS.findIndex((month) => month.startsWith(name.toLowerCase())) + 1;
}

function calendarDate({ year: written = '', month, day }: DateParts): string | undefined {
  const year =
    written.length === 2 ? CENTURY_START + ((Number(written) + 2000 - CENTURY_START) % 100) : Number(written);
  const leap = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
  const days = [31, leap ? 29 : 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][month - 1] ?? 0;
  return year >= 1 && day >= 1 && day <= days ? `${pad(year, 4)}-${pad(month)}-${pad(day)}` : undefined;
}

function matchClock(text: string): { time: string; rest: string } | undefined {
  const [whole, hours, minutes = '', seconds = '00', fraction, half] = CLOCK.exec(text) ?? [];
  const written = Number(hours);
  if (whole === undefined || written > (half === undefined ? 23 : 12) || minutes > '59' || seconds > '59') {
    return undefined;
  }
  const hour = half === undefined ? written : (written % 12) + (half.toLowerCase() === 'p' ? 12 : 0);
  const time = `${pad(hour)}:${minutes}:${seconds}${fraction === undefined ? '' : `.${fraction}`}`;
  return { time, rest: text.slice(whole.length) };
}
