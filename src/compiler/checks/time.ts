// Time as SQL that never depends on the session's zone. A DATE or TIMESTAMP_NTZ is wall time in its column's zone.
import { CLOCK } from '../../shared/sql/clock.js';
import { literal, sql, type Sql } from '../../shared/sql/fragment.js';
import { oneLine } from '../../shared/sql/rule-text.js';
import { findUnquoted } from '../../shared/sql/scan.js';
import type { Column, ColumnType } from './column.js';

export const DATED_TYPES: readonly ColumnType[] = ['date', 'timestampNtz', 'timestampLtz', 'timestampTz'];

export const NOW = sql`CURRENT_TIMESTAMP()`;

export function isZoned({ type }: Column): boolean {
  return type === 'timestampLtz' || type === 'timestampTz';
}

/** What the clocks of a zone show at an instant. */
export function wallTime(instant: Sql, timeZone: string): Sql {
  return sql`CONVERT_TIMEZONE(${literal(timeZone)}, ${instant})::TIMESTAMP_NTZ`;
}

/** The column, to compare with `timeAgo`. It stays bare where its type is known, so that Snowflake can prune by it. */
export function momentOf(column: Column, name: Sql): Sql {
  if (column.type !== 'any') return name;
  const hasZone = sql`TYPEOF(TO_VARIANT(${name})) IN ('TIMESTAMP_LTZ', 'TIMESTAMP_TZ')`;
  return sql`IFF(${hasZone}, ${wallTime(sql`${name}::TIMESTAMP_LTZ`, column.timeZone)}, ${name}::TIMESTAMP_NTZ)`;
}

export function timeAgo(column: Column, seconds: number, now: Sql): Sql {
  const instant = seconds === 0 ? now : sql`DATEADD(SECOND, ${literal(-seconds)}, ${now})`;
  return isZoned(column) ? instant : wallTime(instant, column.timeZone);
}

/** As `timeAgo` and a period's `before` write it, and as authors and other tools do. */
const AGO = /(?:DATE|TIME|TIMESTAMP)ADD ?\('?\w+'? ?, ?- ?\d+ ?,/;

/** A row's age. Freshness counts microseconds and periods count from a literal, and neither is a window. */
const AGE = /(?:DATE|TIME|TIMESTAMP)DIFF ?\((?!MICROSECOND)'?\w+'? ?,(?! ?')(?:[^(),]|\([^()]*\))+,/;

/** Today's rows. */
const SAME_DAY = /\b(?:WHERE|AND) [^\s<>!=]+ ?=/;

const LOOKING_BACK = new RegExp(
  `(?:${AGO.source}|${AGE.source}|${SAME_DAY.source})(?: ?(?:CONVERT_TIMEZONE|DATE_TRUNC)\\('?[^',]+'?,)*(?= ?${CLOCK.source})`,
  'i',
);

/** What precedes the clock wherever this SQL looks back from it. The runtime tells aged rows from mended ones by these. */
export function windowStarts(parts: readonly (Sql | undefined)[]): string[] {
  const texts = parts.map((part) => part?.text ?? '').filter((text) => CLOCK.test(text));
  return [...new Set(texts.flatMap((text) => findUnquoted(oneLine(text), LOOKING_BACK)))];
}

/** A moment of the column as wall time in another zone. */
export function inZone(column: Column, moment: Sql, timeZone: string): Sql {
  if (isZoned(column)) return wallTime(moment, timeZone);
  const own = column.type === 'date' ? sql`${moment}::TIMESTAMP_NTZ` : moment;
  if (column.timeZone === timeZone) return own;
  return sql`CONVERT_TIMEZONE(${literal(column.timeZone)}, ${literal(timeZone)}, ${own})`;
}

/** Whole seconds. DATEDIFF in seconds would count the ticks between the two, which may be one more. */
export function ageOf(column: Column, moment: Sql, now: Sql): Sql {
  const ends = isZoned(column) ? [moment, now] : [inZone(column, moment, 'UTC'), wallTime(now, 'UTC')];
  return sql`FLOOR(DATEDIFF(MICROSECOND, ${ends}) / 1000000)`;
}
