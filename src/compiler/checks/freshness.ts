import * as z from 'zod';
import type { Limit } from '../../shared/contract/criteria.js';
import { sql } from '../../shared/sql/fragment.js';
import { describeDuration, duration } from './args.js';
import { calendarSchema, calendarSeconds, describeCalendar, openSeconds } from './calendar.js';
import { checkKind, type Aggregate } from './kind.js';
import { criteriaOf, describeCriteria } from './limits.js';
import { columnOf } from './operands.js';
import { unlessMistyped } from './path-metric.js';
import { labelOf, nameOf } from './scope.js';
import { ageOf, DATED_TYPES, inZone, momentOf, timeAgo, wallTime } from './time.js';

function describeAge(limit: Limit): string {
  return `at most ${describeDuration(limit.kind === 'range' ? Number(limit.max ?? 0) : 0)} old`;
}

export const freshness = checkKind({
  kind: 'freshness',
  family: 'time',
  scoping: 'groups',
  entry: {
    call: 'check.freshness(column, { within, calendar?, future? })',
    passes: 'the newest value that is not in the future is at most `within` old, in whole seconds',
    nulls: 'skipped; with no value it fails',
    native: 'custom',
  },
  args: {
    column: columnOf(DATED_TYPES),
    within: duration,
    warn: z.strictObject({ within: duration }).optional(),
    calendar: calendarSchema.optional(),
    future: z.enum(['ignore', 'count']).optional(),
  },
  read({ column, within, warn, calendar, future }, scope) {
    const moment = momentOf(column, nameOf(column, scope));
    const now = timeAgo(column, 0, scope.now);
    // One row dated in the future would hide a stale table.
    const newest = future === 'count' ? sql`MAX(${moment})` : sql`MAX(IFF(${moment} <= ${now}, ${moment}, NULL))`;
    const criteria = criteriaOf({ kind: 'range', max: within }, warn && { kind: 'range', max: warn.within }, 'fail');
    const says = `The newest ${labelOf(column)} is ${describeCriteria(criteria, describeAge)}${future === 'count' ? ', or in the future' : ''}`;
    const judged = { criteria, unit: 'seconds old' };
    const sound = (measure: Aggregate): Aggregate => unlessMistyped(measure, [column], scope.nullPasses);
    if (calendar === undefined)
      return { ...judged, measure: sound({ kind: 'aggregate', value: ageOf(column, newest, scope.now) }), says };
    const zone = calendar.timeZone ?? scope.timeZone;
    const inputs = {
      DQ_NEWEST: calendarSeconds(inZone(column, newest, zone)),
      DQ_NOW: calendarSeconds(wallTime(scope.now, zone)),
    };
    return {
      ...judged,
      measure: sound({ kind: 'aggregate', inputs, value: openSeconds(calendar, sql`DQ_NEWEST`, sql`DQ_NOW`) }),
      says: `${says}, ${describeCalendar(calendar, zone)}`,
    };
  },
});
