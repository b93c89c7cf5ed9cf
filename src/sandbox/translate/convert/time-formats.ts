import { unsupported } from '../../syntax/errors.js';
import { quote } from '../storage.js';
import type { Typed } from '../typed.js';
import { minutesOf, wallClockOf } from './zones.js';

const ELEMENTS: Readonly<Record<string, string>> = {
  YYYY: '%Y',
  YY: '%y',
  MMMM: '%B',
  MON: '%b',
  MM: '%m',
  DD: '%d',
  DY: '%a',
  HH24: '%H',
  HH12: '%I',
  HH: '%H',
  AM: '%p',
  PM: '%p',
  MI: '%M',
  SS: '%S',
};
const TOKEN = new RegExp(`"[^"]*"|${Object.keys(ELEMENTS).join('|')}|FF\\d?|TZH:?TZM|TZH|[^]`, 'gi');
const TRAILING_OFFSET = /\s*TZH(?::?TZM)?$/i;

/** Any other letter could be an element that is missing here, so only ISO's T and Z pass as plain text. */
function tokens(format: string): string[] {
  const all = format.match(TOKEN) ?? [];
  if (all.some((token) => /^[A-SU-Y]$/i.test(token))) throw unsupported(`the date format '${format}'`);
  return all;
}

function strftimeOf(token: string): string {
  const literal = token.startsWith('"') ? token.slice(1, -1) : token;
  return ELEMENTS[token.toUpperCase()] ?? literal.replaceAll('%', '%%');
}

function formatOffset(minutes: string, token: string): string {
  const hours = `CASE WHEN ${minutes} < 0 THEN '-' ELSE '+' END || printf('%02d', abs(${minutes}) // 60)`;
  const rest = token.length > 3 ? ` || printf('${token.includes(':') ? ':' : ''}%02d', abs(${minutes}) % 60)` : '';
  return `CASE WHEN ${minutes} = 0 THEN 'Z' ELSE ${hours}${rest} END`;
}

export function defaultFormat({ type }: Typed): string {
  if (type.kind === 'date') return 'YYYY-MM-DD';
  if (type.kind === 'time') return 'HH24:MI:SS';
  return `YYYY-MM-DD HH24:MI:SS.FF3${type.kind === 'timestamp_ntz' ? '' : ' TZHTZM'}`;
}

export function formatTime(value: Typed, format: string, zone: string): string {
  const wallClock = wallClockOf(value, zone);
  const hasZone = value.type.kind === 'timestamp_ltz' || value.type.kind === 'timestamp_tz';
  const pieces: string[] = [];
  let pending = '';
  for (const token of [...tokens(format), undefined]) {
    if (token !== undefined && !/^(?:FF|TZH)/i.test(token)) {
      pending += strftimeOf(token);
      continue;
    }
    if (pending) pieces.push(`strftime(${wallClock}, ${quote(pending)})`);
    pending = '';
    if (token === undefined) break;
    if (/^TZH/i.test(token)) pieces.push(formatOffset(hasZone ? minutesOf(value, zone) : '0', token));
    else pieces.push(`left(strftime(${wallClock}, '%f000'), ${token[2] ?? 9})`);
  }
  return `(${pieces.join(' || ') || "''"})`;
}

/** DuckDB reads no more than six digits of a second. */
export function withMicroseconds(text: string): string {
  return `regexp_replace(${text}, '(\\.\\d{6})\\d{1,3}', '\\1')`;
}

/** MON and MMMM each read both the short and the full name. */
export function withEitherMonthName(pattern: string): string[] {
  return [...new Set(['%b', '%B'].map((month) => quote(pattern.replace(/%[bB]/, month))))];
}

export function hasOffset(format: string): boolean {
  return TRAILING_OFFSET.test(format);
}

/** The wall clock that text in the format spells, or NULL. An offset at the end is left for the caller to read. */
export function parseWithFormat(text: string, format: string): string {
  const local = tokens(format.replace(TRAILING_OFFSET, ''));
  if (local.some((token) => /^TZH/i.test(token))) throw unsupported('an offset in the middle of a format');
  const pattern = local.map((token) => (/^FF/i.test(token) ? '%f' : strftimeOf(token))).join('');
  const withoutOffset = hasOffset(format) ? `regexp_extract(${text}, '^(.*?) *(?:Z|[+-]\\d\\d?:?\\d*)$', 1)` : text;
  const input = pattern.includes('%f') ? withMicroseconds(withoutOffset) : withoutOffset;
  // A space may stand between the day and the hour, though the format has none.
  const patterns = [...new Set([pattern, pattern.replace('%d%H', '%d %H')])].flatMap(withEitherMonthName);
  const parsed = `try_strptime(${input}, [${patterns.join(', ')}])`;
  // Two digits stand for a year from 1970 on, and in DuckDB from 1969.
  const clock = pattern.includes('%y')
    ? `(${parsed} + to_years(CASE WHEN year(${parsed}) = 1969 THEN 100 ELSE 0 END))`
    : parsed;
  // DuckDB reads the words "infinity" and "epoch" under any format.
  return `CASE WHEN NOT regexp_matches(${text}, '(?i)infinity|epoch') THEN ${clock} END`;
}
