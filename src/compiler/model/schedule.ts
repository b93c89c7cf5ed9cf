import * as z from 'zod';
import { readAs, secondsOf, timeZone } from '../checks/args.js';
import { refusalsOf } from '../checks/issues.js';
import { refuse } from '../checks/refusal.js';
import { closestRuns, readCron } from './cron.js';

export type Schedule =
  | { readonly kind: 'manual' }
  | { readonly kind: 'interval'; readonly minutes: number }
  | { readonly kind: 'cron'; readonly cron: string; readonly timeZone: string };

/** Snowflake's longest interval, 8 days. */
const MAX_MINUTES = 11_520;

const NATIVE_MINUTES = [5, 15, 30, 60, 720, 1440];

/** A schedule whose cron may still lack the config's time zone. */
export type WrittenSchedule =
  | Exclude<Schedule, { kind: 'cron' }>
  | { readonly kind: 'cron'; readonly cron: string; readonly timeZone?: string | undefined };

const CRON = z.strictObject({ cron: z.string(), timeZone: timeZone.optional() });

function readSchedule(given: unknown): WrittenSchedule | undefined {
  if (given === 'manual') return { kind: 'manual' };
  if (typeof given === 'string') {
    const minutes = (secondsOf(given) ?? NaN) / 60;
    return Number.isInteger(minutes) && minutes <= MAX_MINUTES ? { kind: 'interval', minutes } : undefined;
  }
  if (typeof given !== 'object' || given === null) return undefined;
  const parsed = CRON.safeParse(given, { reportInput: true });
  if (!parsed.success) throw refusalsOf(parsed.error, CRON, 'the schedule')[0] as Error;
  return { kind: 'cron', cron: readCron(parsed.data.cron).text, timeZone: parsed.data.timeZone };
}

export const scheduleSchema = readAs(
  'bad-schedule',
  "Write whole minutes up to 8 days, such as '60 minutes', or { cron, timeZone }, or 'manual'.",
  readSchedule,
);

export function inZone(schedule: WrittenSchedule, zone: string): Schedule {
  return schedule.kind === 'cron' ? { ...schedule, timeZone: schedule.timeZone ?? zone } : schedule;
}

export const nativeScheduleSchema = readAs<WrittenSchedule | 'on change'>(
  'bad-schedule',
  `Snowflake allows ${NATIVE_MINUTES.join(', ')} minutes, { cron, timeZone }, or 'on change'.`,
  (given) => {
    if (given === 'on change') return given;
    const schedule = readSchedule(given);
    if (schedule?.kind === 'interval') return NATIVE_MINUTES.includes(schedule.minutes) ? schedule : undefined;
    if (schedule?.kind !== 'cron') return undefined;
    if (closestRuns(readCron(schedule.cron)) >= 5) return schedule;
    return refuse(
      'bad-cron',
      `The cron '${schedule.cron}' has runs less than 5 minutes apart.`,
      'Space them out for a nativeSchedule.',
    );
  },
);

/** A value for DATA_METRIC_SCHEDULE. */
export function nativeScheduleOf(written: WrittenSchedule | 'on change', zone: string): string | undefined {
  if (written === 'on change') return 'TRIGGER_ON_CHANGES';
  const schedule = inZone(written, zone);
  if (schedule.kind === 'cron') return `USING CRON ${schedule.cron} ${schedule.timeZone}`;
  return schedule.kind === 'interval' ? `${schedule.minutes} MINUTE` : undefined;
}
