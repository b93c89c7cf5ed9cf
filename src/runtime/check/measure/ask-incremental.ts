// The caller's side of DQ_INCREMENTAL, which measures a table without reading its old rows again.
import type { Home } from '../../../shared/contract/stored.js';
import { withoutErrorText } from '../../db/error-text.js';
import { attempt, CUT_SHORT, raise, type Attempt } from '../../db/execute.js';
import { callEngine } from '../../engine.js';
import type { IncrementalAnswer, IncrementalQuestion } from '../../incremental/measure.js';
import { ruleKey } from '../../lists.js';
import type { LiveRule } from '../../rules/rule.js';
import type { DmfProblem } from '../../run/ask-native.js';
import type { Loaded } from '../../run/load.js';
import type { Measurement } from '../../run/measurement.js';
import type { Job } from '../jobs.js';
import { measureBySql, type SqlMeasurements } from './by-sql.js';

function isSound({ recorder }: Loaded, rule: LiveRule): boolean {
  return recorder.lastResult(rule)?.state.status !== 'ERROR';
}

function isIncremental({ method, row }: LiveRule): boolean {
  return method.by === 'sql' && row.spec?.incremental === true;
}

/** Adds to `measured` what it can of one table's `due` rules. @part incremental */
function askIncremental(
  home: Home,
  loaded: Loaded,
  { watched, full = false }: Job,
  due: readonly LiveRule[],
  measured: SqlMeasurements,
): void {
  const { tableName, table } = watched;
  const incremental = table?.spec.incremental;
  // The table's rules share its stretches, so a run of one suite keeps the others up to date too.
  const own = watched.rules.filter(isIncremental);
  // One broken rule would spoil the statement. If all were ERROR, the fault was the table's or the run's.
  const sound = own.filter((rule) => isSound(loaded, rule));
  const rules = sound.length > 0 ? sound : own;
  const keys = rules.map(ruleKey);
  const asked = due.filter((rule) => keys.includes(ruleKey(rule)));
  if (incremental === undefined || asked.length === 0) return;
  const question: IncrementalQuestion = { tableName, incremental, rules, full };
  const call = attempt(() => callEngine(home, 'DQ_INCREMENTAL', 'measure', question) as Attempt<IncrementalAnswer>);
  const got = call.ok ? call.value : call;
  if (got.ok) {
    const { readings, rows, memory } = got.value;
    for (const rule of asked) measured.readings.set(rule, readings[keys.indexOf(ruleKey(rule))] as Measurement);
    measured.tables.set(tableName, { rows, hasRows: rows > 0 });
    loaded.recorder.remember(memory);
    return;
  }
  if (!CUT_SHORT.includes(got.code)) raise(got);
  // A plain scan would take longer still.
  for (const rule of asked) measured.readings.set(rule, { error: got.error, code: got.code });
}

/** Measures all that is `due`. What DQ_INCREMENTAL does not answer is left to a plain scan, and a fault is a warning. */
export function measureRows(
  home: Home,
  loaded: Loaded,
  jobs: readonly Job[],
  due: readonly LiveRule[],
  warnings: DmfProblem[],
): SqlMeasurements {
  const measured: SqlMeasurements = { readings: new Map(), tables: new Map() };
  // The stretches say nothing of a staged table.
  for (const job of loaded.staging === undefined ? jobs : []) {
    const own = job.rules.filter((rule) => isIncremental(rule) && due.includes(rule));
    if (own.length === 0) continue;
    const asked = attempt(() => askIncremental(home, loaded, job, own, measured));
    if (asked.ok) continue;
    const cause = withoutErrorText(asked.error, 'the query history');
    const message = `It could not be checked incrementally, and was read whole. ${cause}`;
    warnings.push({ table: job.watched.tableName, message });
  }
  const rest = due.filter((rule) => !measured.readings.has(rule));
  const plain = measureBySql(rest, (rule) => !isSound(loaded, rule));
  measured.readings.forEach((reading, rule) => plain.readings.set(rule, reading));
  measured.tables.forEach((table, name) => plain.tables.set(name, table));
  return plain;
}
