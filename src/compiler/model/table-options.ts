// A table's options, but for those that choose its engine, schedule and stewards. Their types for authors are in dsl/table.ts.
import * as z from 'zod';
import { duration, exactName, label, readText } from '../checks/args.js';
import { declared } from '../checks/scope.js';
import { isKind, type TableData } from '../dsl/definitions.js';
import type { TableOptions } from '../dsl/table.js';
import { incremental } from './incremental.js';
import { option, type Level, type Option, type ValuesOf } from './option.js';
import { nativeScheduleOf, nativeScheduleSchema, scheduleSchema } from './schedule.js';

/** Snowflake samples at most this many rows. */
const MAX_SAMPLE_ROWS = 1_000_000;

const sample = readText<{ percent: number } | { rows: number }>(
  'bad-option',
  "Write a share, such as '10%', or up to a million rows, such as '1000 rows'.",
  (text) => {
    const size = parseFloat(text);
    if (/^[\d.]+%$/.test(text)) return size > 0 && size <= 100 ? { percent: size } : undefined;
    return /^\d+ rows?$/.test(text) && size > 0 && size <= MAX_SAMPLE_ROWS ? { rows: size } : undefined;
  },
);

const KEPT_SECONDS = 14 * 86_400;
const keptRows = z.number().int().min(0).max(1000);

function flag<At extends Level>(label: string, ...levels: At[]): Option<boolean, boolean, true, At> {
  return {
    schema: z.boolean(),
    levels,
    read: (given) => given ?? false,
    stored: true,
    label,
    show: (value) => (value ? 'yes' : 'no'),
  };
}

/** Snowflake lets a task run for a week at most. */
export const taskTimeout = duration.pipe(z.number().max(7 * 86_400));

export const TABLE_OPTIONS = {
  warehouse: option({
    schema: exactName,
    levels: ['table'],
    read: (given) => given,
    stored: false,
    label: 'Warehouse',
    show: (value) => value ?? "the config's",
  }),
  timeout: option({
    schema: taskTimeout,
    levels: ['table'],
    read: (given) => given,
    stored: false,
    label: 'Timeout',
    show: (value, say) => (value === undefined ? "the config's" : say.seconds(value)),
  }),
  nativeSchedule: option({
    schema: nativeScheduleSchema,
    levels: ['table'],
    read: (given, { manualOnly, scope }) => (manualOnly ? undefined : given && nativeScheduleOf(given, scope.timeZone)),
    stored: true,
    label: "Snowflake's own DMF schedule",
    show: (value) => value ?? 'none',
  }),
  skipUnchanged: option({
    schema: z.boolean(),
    levels: ['table', 'config'],
    read: (given): boolean | 'scheduled' => given ?? 'scheduled',
    stored: true,
    label: 'Skipped while unchanged',
    show: (value) => (value === 'scheduled' ? 'by scheduled runs' : value ? 'by every run' : 'no'),
  }),
  incremental,
  recordPasses: flag('Every pass recorded', 'table', 'config'),
  showValues: flag('Values in messages', 'table', 'config'),
  keepRows: option({
    schema: z.union([keptRows, z.strictObject({ rows: keptRows, for: duration })]),
    levels: ['table', 'config'],
    read: (given = 0) => {
      const { rows, for: seconds } = typeof given === 'number' ? { rows: given, for: KEPT_SECONDS } : given;
      return rows === 0 ? undefined : { rows, seconds };
    },
    stored: true,
    label: 'Failing rows kept',
    show: (value, say) => (value === undefined ? 'none' : `${value.rows}, for ${say.seconds(value.seconds)}`),
  }),
  allowEmpty: flag('May be empty', 'table'),
  profile: option({
    schema: z.strictObject({ schedule: scheduleSchema, sample: sample.optional() }),
    levels: ['table'],
    read: (given, place) => given && { ...given, schedule: place.schedule(given.schedule) },
    stored: false,
    label: 'Profile',
    show: (value, say) => (value === undefined ? 'none' : say.schedule(value.schedule)),
  }),
  criticalColumns: option({
    schema: z.array(exactName),
    levels: ['table'],
    read: (given, place): readonly string[] => {
      for (const name of given ?? []) place.attempt(() => declared(name, place.scope));
      return [...new Set(given)];
    },
    stored: true,
    label: 'Critical columns',
    show: (value, say) => say.list(value),
  }),
  tags: option({
    schema: z.array(label),
    levels: ['table'],
    read: (given): readonly string[] => [...new Set(given)],
    stored: false,
    label: 'Tags',
    show: (value, say) => say.list(value),
  }),
  madeFrom: option({
    schema: z.array(z.unknown()),
    levels: ['table'],
    read: (given, place): readonly string[] => {
      const written = (given ?? []).map((each) => (isKind(each, 'table') ? (each as TableData).name : each));
      return [...new Set(written.flatMap((name) => place.attempt(() => place.objectName(name)) ?? []))];
    },
    stored: true,
    label: 'Made from',
    show: (value, say) => say.list(value),
  }),
} satisfies Partial<Record<keyof TableOptions<unknown>, Option>>;

export type TableOptionValues = ValuesOf<typeof TABLE_OPTIONS>;
