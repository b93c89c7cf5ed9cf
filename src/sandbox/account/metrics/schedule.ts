import { invalidValue } from '../../syntax/objects/properties.js';
import { refusal } from '../objects/arguments.js';
import type { Relation } from '../relation.js';
import { type Cron, parseCron, shortestGap } from '../time/cron.js';
import { MINUTE, parseInterval } from '../time/units.js';

export const DEFAULT_SCHEDULE = '60 MINUTE';
export const ON_CHANGES = 'TRIGGER_ON_CHANGES';
const MIN_GAP_MINUTES = 5;

// The only intervals there are. Snowflake turns each into a cron expression.
const INTERVALS: Readonly<Record<number, string>> = {
  5: '*/5 * * * * UTC',
  15: '*/15 * * * * UTC',
  30: '*/30 * * * * UTC',
  60: '0 */1 * * * UTC',
  720: '0 */12 * * * UTC',
  1440: '0 0 * * * UTC',
};

/** A DATA_METRIC_SCHEDULE as a bare cron expression; any other text as it is. */
export function cronText(schedule: string = DEFAULT_SCHEDULE): string {
  const interval = parseInterval(schedule, ['MINUTE']);
  if (interval !== null) return INTERVALS[interval / MINUTE] ?? schedule;
  return schedule.replace(/^\s*USING\s+CRON\s+/i, '');
}

export function cronOf(schedule: string | undefined): Cron | null {
  const text = cronText(schedule);
  return text === schedule ? null : parseCron(text);
}

export function isOnChanges(schedule: string | undefined): boolean {
  return schedule?.toUpperCase() === ON_CHANGES;
}

export function checkSchedule(schedule: string, relation: Relation): void {
  if (isOnChanges(schedule) && relation.kind === 'view') throw refusal(`${ON_CHANGES} is not supported for a view.`);
  if (schedule === '' || isOnChanges(schedule)) return;
  const cron = cronOf(schedule);
  if (!cron || shortestGap(cron) < MIN_GAP_MINUTES) throw invalidValue('DATA_METRIC_SCHEDULE', schedule);
}
