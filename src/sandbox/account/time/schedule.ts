import { type Cron, nextCronTime, parseCron } from './cron.js';
import { parseInterval, type Unit } from './units.js';

export type Schedule =
  { readonly kind: 'interval'; readonly milliseconds: number } | { readonly kind: 'cron'; readonly cron: Cron };

/** Reads `<n> <unit>` or `USING CRON ...`; null if it is neither. Each kind of object has its own bounds. */
export function parseSchedule(text: string, units: readonly Unit[]): Schedule | null {
  const expression = /^\s*USING\s+CRON\s+(.*)$/is.exec(text)?.[1];
  if (expression !== undefined) {
    const cron = parseCron(expression);
    return cron && { kind: 'cron', cron };
  }
  const milliseconds = parseInterval(text, units);
  return milliseconds ? { kind: 'interval', milliseconds } : null;
}

/** The first run after `after`. Intervals count from `origin`; times that have passed are dropped, not queued. */
export function nextRun(schedule: Schedule, origin: number, after: number): number {
  if (schedule.kind === 'cron') return nextCronTime(schedule.cron, after);
  return origin + (Math.floor((after - origin) / schedule.milliseconds) + 1) * schedule.milliseconds;
}
