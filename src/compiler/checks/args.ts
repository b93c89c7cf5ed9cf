// The schemas of the values that options take.
import * as z from 'zod';
import { parseName } from '../../shared/sql/names.js';
import { Refusal, shown } from './refusal.js';

/** A value that `read` makes sense of. It gives undefined, or throws a Refusal, for one that makes none. */
export function readAs<Value>(
  code: string,
  fix: string,
  read: (given: unknown) => Value | undefined,
): z.ZodType<Value, unknown> {
  return z.unknown().transform((given, context) => {
    try {
      const value = read(given);
      if (value !== undefined) return value;
      const message = given === undefined ? 'is missing.' : `cannot be ${shown(given)}.`;
      context.addIssue({ code: 'custom', message, params: { code, fix } });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      context.addIssue({
        code: 'custom',
        message: error.message,
        params: { code: error.code, fix: error.fix, whole: true },
      });
    }
    return z.NEVER;
  });
}

/** The same, for a value that must be text. */
export function readText<Value>(
  code: string,
  fix: string,
  read: (given: string) => Value | undefined,
): z.ZodType<Value, unknown> {
  return readAs(code, fix, (given) => (typeof given === 'string' ? read(given) : undefined));
}

export function oneOrMany<Item>(item: z.ZodType<Item>): z.ZodType<Item[], unknown> {
  return z.preprocess((given): unknown => (Array.isArray(given) ? given : [given]), z.array(item));
}

const MAX_LABEL_LENGTH = 255;
const MAX_PROSE_LENGTH = 10_000;

export const label = readText(
  'bad-name',
  `Write 1 to ${MAX_LABEL_LENGTH} characters, with no space at either end.`,
  (text) => (text !== '' && text === text.trim() && text.length <= MAX_LABEL_LENGTH ? text : undefined),
);

export const prose = readText('bad-option', 'Write a text of at most 10,000 characters.', (text) =>
  text.length <= MAX_PROSE_LENGTH ? text : undefined,
);

export const link = readText('bad-link', 'Write a whole address that starts with https:// or http://.', (text) =>
  /^https?:\/\/\S{1,2000}$/i.test(text) ? text : undefined,
);

export const NAME_FIX = `Write a Snowflake name. One with spaces or other signs goes in double quotes: '"Order Date"'.`;

/** One name, made exact. */
export const exactName = readText('bad-name', NAME_FIX, (text) => {
  const parts = parseName(text);
  return parts?.length === 1 ? parts[0] : undefined;
});

const SECONDS: Readonly<Record<string, number>> = { second: 1, minute: 60, hour: 3600, day: 86_400, week: 604_800 };
const MAX_SECONDS = 100 * 365 * 86_400;

export function secondsOf(text: string): number | undefined {
  const [, count, unit = ''] = /^(\d+(?:\.\d+)?) (second|minute|hour|day|week)s?$/.exec(text) ?? [];
  const seconds = Number((Number(count) * (SECONDS[unit] ?? 0)).toPrecision(12));
  return Number.isInteger(seconds) && seconds > 0 && seconds <= MAX_SECONDS ? seconds : undefined;
}

/** In seconds. */
export const duration = readText(
  'bad-duration',
  "Write a time from 1 second to 100 years, such as '90 minutes', '2 hours' or '7 days'.",
  secondsOf,
);

export function describeDuration(seconds: number): string {
  const [unit, size] = Object.entries(SECONDS).findLast(([name, each]) => name !== 'week' && seconds % each === 0) ?? [
    'second',
    1,
  ];
  return `${seconds / size} ${unit}${seconds === size ? '' : 's'}`;
}

const knownZones = new Map([['UTC', true]]);

function isZone(text: string): boolean {
  // Intl also takes offsets, abbreviations and any letter case. Snowflake does not.
  if (!/^(?:GMT|[A-Z][A-Za-z]+(?:\/[A-Z][\w+-]*){1,2})$/.test(text)) return false;
  try {
    const known = new Intl.DateTimeFormat('en', { timeZone: text }).resolvedOptions().timeZone;
    return known === text || known.toLowerCase() !== text.toLowerCase();
  } catch {
    return false;
  }
}

export const timeZone = readText('bad-time-zone', "Write an IANA name, such as 'Europe/Berlin' or 'UTC'.", (text) => {
  if (!knownZones.has(text)) knownZones.set(text, isZone(text));
  return knownZones.get(text) === true ? text : undefined;
});

export function isDay(text: string): boolean {
  const time = /^\d{4}-\d\d-\d\d$/.test(text) ? Date.parse(text) : NaN;
  return !Number.isNaN(time) && new Date(time).toISOString().startsWith(text);
}

export const day = readText('bad-date', "Write a date as '2026-06-30'.", (text) => (isDay(text) ? text : undefined));
