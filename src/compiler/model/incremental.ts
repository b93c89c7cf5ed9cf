// A table that is checked by its new rows, and which of its rules can be.
import * as z from 'zod';
import type { Incremental } from '../../shared/contract/stored.js';
import { canonicalName } from '../../shared/sql/names.js';
import { describeDuration, duration, exactName } from '../checks/args.js';
import type { Lowered } from '../checks/lowered.js';
import { refuse } from '../checks/refusal.js';
import { declared, type Scope } from '../checks/scope.js';
import { DATED_TYPES, isZoned } from '../checks/time.js';
import { option } from './option.js';

const FULL_EVERY_SECONDS = 7 * 86_400;

const schema = z.strictObject({ by: exactName, fullEvery: duration.optional(), appendOnly: z.boolean().optional() });

function readIncremental({ by, fullEvery, appendOnly }: z.output<typeof schema>, scope: Scope): Incremental {
  const column = declared(by, scope);
  if (!DATED_TYPES.includes(column.type)) {
    const message = `incremental needs a date or a timestamp, and ${canonicalName([by])} is declared as ${column.type}.`;
    refuse('wrong-type', message, 'Name the column that holds the time at which a row was loaded or last changed.');
  }
  return {
    by,
    zoned: isZoned(column) || undefined,
    fullEverySeconds: fullEvery ?? FULL_EVERY_SECONDS,
    appendOnly: appendOnly || undefined,
  };
}

export function describeSetting({ by, appendOnly, fullEverySeconds }: Incremental): string {
  const full = `with a full scan after ${describeDuration(fullEverySeconds)}`;
  return `by ${canonicalName([by])}, ${appendOnly ? 'append only, ' : ''}${full}`;
}

export const incremental = option({
  schema,
  levels: ['table'],
  read: (given, place) => given && place.attempt(() => readIncremental(given, place.scope)),
  stored: true,
  label: 'Incremental',
  show: (value) => (value === undefined ? 'no' : describeSetting(value)),
});

/** Why the rule cannot be put together from stretches of time, as a clause; undefined if it can. */
export function whyNotIncremental({ measure, volatile, reads, windowSeconds, criteria }: Lowered): string | undefined {
  const { failsWhen, keySql, spec } = measure;
  if (reads.length > 0) return 'it reads another table';
  if (windowSeconds !== undefined) return 'its window moves with the clock';
  if (['band', 'change'].includes(criteria.fail.kind)) return 'it compares runs';
  if (volatile || spec?.subquery) return 'it reads the clock, or SQL whose result can change while the row does not';
  if (spec?.groups !== undefined) return 'it judges groups';
  if (failsWhen !== undefined || spec?.combines !== undefined) return undefined;
  return keySql === undefined ? 'its value cannot be added up from parts' : 'it compares rows with each other';
}
