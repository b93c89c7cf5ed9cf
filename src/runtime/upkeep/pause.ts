import type { Home } from '../../shared/contract/stored.js';
import { attempt, execute } from '../db/execute.js';
import { type Moment, readParts } from '../db/read-parts.js';
import { EVERY_TABLE, theseTables } from '../db/scope.js';
import { writeRows } from '../db/write-rows.js';
import { callEngine } from '../engine.js';
import { countOf, instantInWords } from '../messages/phrases.js';
import { ONE_DAY, ONE_HOUR, ONE_MINUTE } from '../messages/time.js';
import { GivenOptions } from '../options.js';
import { setAlert } from '../run/alert.js';
import type { NativeAnswer } from '../run/ask-native.js';
import { type Memory, memoryInsert, memoryPart } from '../state/memory.js';
import { isPaused, type Pause } from '../state/pauses.js';
import { type RuleRow, ruleRowsPart } from '../state/rules.js';
import { type TableRow, tablesPart } from '../state/tables.js';

interface Pausable {
  readonly tables: readonly TableRow[];
  readonly rules: readonly RuleRow[];
  readonly dmfs: readonly Memory<'dmf'>[];
  /** The tables that monitors watch. */
  readonly seen: readonly Memory<'sighting'>[];
}

const SPANS: Readonly<Record<string, number>> = { minute: ONE_MINUTE, hour: ONE_HOUR, day: ONE_DAY, week: 7 * ONE_DAY };

export function setPaused(home: Home, paused: boolean, given: unknown): string {
  const known = ['table', 'tables', 'note'].concat(paused ? ['for'] : []);
  const options = new GivenOptions(typeof given === 'string' ? { table: given } : given, known);
  const named = options.tables(home);
  const read = readPausable(home, named);
  const unknown = named?.find(
    (name) => ![...read.tables, ...read.rules, ...read.seen].some(({ tableName }) => tableName === name),
  );
  if (unknown !== undefined) {
    throw new Error(`No rule is about ${unknown}. ${home.schema}.DQ_RULES lists the tables that have rules.`);
  }
  const span = options.text('for');
  const until = span === undefined ? undefined : read.moment.now + lengthOf(span);
  const state = { paused, until, by: read.moment.user, note: options.text('note') };
  const records = (named ?? ['*']).map((tableName): Memory => ({ kind: 'pause', tableName, item: '', state }));
  const problems = applyPause(home, read, records, paused);
  // The follow-up rests during a pause, so it must be woken for the reminders that come after.
  if (!paused || until !== undefined) askForFollowUp(home);
  const what =
    named === undefined ? 'all tables' : named.length === 1 ? String(named[0]) : countOf(named.length, 'table');
  const ending = until === undefined ? '' : ` until ${instantInWords(until)}`;
  return [`Scheduled checks of ${what} are ${paused ? 'paused' : 'resumed'}${ending}.`].concat(problems).join(' ');
}

/** Resumes what was suspended by pauses whose time is up. The records are backdated, so that they override no later pause. */
export function endLapsedPauses(home: Home, pauses: readonly Pause[]): void {
  if (pauses.some(({ ending }) => ending)) askForFollowUp(home);
  for (const { tableName, lapsed } of pauses) {
    if (lapsed === undefined) continue;
    const read = readPausable(home, tableName === '*' ? undefined : [tableName]);
    const tables = read.tables.filter((table) => !isPaused(pauses, table.tableName));
    const record: Memory = { kind: 'pause', tableName, item: '', recordedAt: lapsed + 1, state: { paused: false } };
    applyPause(home, { ...read, tables }, [record], false);
  }
}

/** The table is missing where the watchdog needs no follow-up. */
function askForFollowUp(home: Home): void {
  attempt(() => execute(`INSERT INTO ${home.schema}.DQ_FOLLOW_UPS SELECT CURRENT_TIMESTAMP()`));
}

function lengthOf(span: string): number {
  const [, count, unit = ''] = /^(\d{1,4}(?:\.\d+)?) *([a-z]+?)s?$/.exec(span.trim().toLowerCase()) ?? [];
  const length = Math.round(Number(count) * Number(SPANS[unit]));
  if (length > 0) return length;
  throw new Error('The option "for" must be some minutes, hours, days or weeks, such as "3 hours".');
}

function readPausable(home: Home, named: readonly string[] | undefined): Pausable & { moment: Moment } {
  const scope = named === undefined ? EVERY_TABLE : theseTables(named);
  return readParts({
    tables: tablesPart(home, scope),
    rules: ruleRowsPart(home, scope),
    dmfs: memoryPart(home, 'dmf', scope),
    seen: memoryPart(home, 'sighting', scope),
  });
}

/** The stored pause is what holds. Suspending alerts and DMFs only saves their cost. Gives what went wrong with DMFs. */
function applyPause(
  home: Home,
  { tables, rules, dmfs }: Pausable,
  records: readonly Memory[],
  paused: boolean,
): string[] {
  // An alert is resumed first and suspended last, so that a failure halfway never leaves an unpaused table unwatched.
  if (!paused) for (const table of tables) setAlert(home, table, false);
  writeRows([memoryInsert(home, records)]);
  if (paused) for (const table of tables) setAlert(home, table, true);
  const scheduled = [
    ...tables.filter(({ spec }) => spec.nativeSchedule !== undefined),
    ...rules.filter(({ active, written }) => active && (written?.dmfSchedule ?? '').trim() !== ''),
  ].map(({ tableName }) => tableName);
  const running = dmfs.filter(({ tableName, state }) => state.attached && scheduled.includes(tableName));
  if (running.length === 0) return [];
  const question = { tables: running.map(({ tableName }) => tableName) };
  const repaired = attempt(() => callEngine(home, 'DQ_NATIVE', 'repair', question) as Pick<NativeAnswer, 'problems'>);
  return repaired.ok ? repaired.value.problems.map(({ table, message }) => `${table}: ${message}`) : [repaired.error];
}
