// Judges what Snowflake's own scheduled runs measured. DQ_NATIVE reads the numbers.
import type { Home } from '../../shared/contract/stored.js';
import { attempt } from '../db/execute.js';
import { flatMapped, indexedBy, ruleKey } from '../lists.js';
import type { LiveRule } from '../rules/rule.js';
import { askNative, type DmfProblem, type NativeAnswer, type NativeRun } from '../run/ask-native.js';
import type { Loaded } from '../run/load.js';
import { valueIn } from '../run/measurement.js';
import { readingResult, resultOf } from '../run/result.js';
import type { Result } from '../state/results.js';
import { judge } from '../verdict.js';
import { needsOwnPass } from './closing.js';
import type { Job } from './jobs.js';

/** Undefined where the number alone cannot decide. */
function nativeResult(rule: LiveRule, { at, text, dmf, isVerdict }: NativeRun, runId: string): Result | undefined {
  const value = Number(text);
  const { criteria } = rule;
  const stamp = { runId, measurementTime: at, source: 'NATIVE' };
  if (isVerdict) {
    if (value === 0) return resultOf(rule, stamp, { status: 'PASSED', message: "It passed Snowflake's own run." });
    if (criteria.warn !== undefined) return undefined;
    return resultOf(rule, stamp, { status: 'FAILED', message: "It failed Snowflake's own run." });
  }
  if ([criteria.fail, criteria.warn].some((limit) => limit !== undefined && limit.kind !== 'range')) return undefined;
  // Snowflake stores a NULL as 0, and only its own counts are never NULL.
  const mayBeNull = value === 0 && !/^SNOWFLAKE\.CORE\.\w+_COUNT$/.test(dmf);
  if (mayBeNull && judge(criteria, { value }).status !== judge(criteria, {}).status) return undefined;
  return readingResult(rule, stamp, Number.isFinite(value) ? valueIn(text) : { value }, []);
}

/** @part dmfs */
function nativeResults({ tables, recorder, moment }: Loaded, runs: readonly NativeRun[]): Result[] {
  const rules = indexedBy(
    flatMapped(tables, (table) => table.rules),
    ruleKey,
  );
  return flatMapped(runs, (run) => {
    const rule = rules.get(run.key);
    if (rule === undefined) return [];
    const result = nativeResult({ ...rule, criteria: run.criteria }, run, moment.id);
    // Snowflake's pass cannot end an ERROR of ours, such as that the DMF rounds its argument.
    const isDoubted = result?.status === 'PASSED' && recorder.lastResult(rule)?.state.status === 'ERROR';
    return result === undefined || isDoubted ? [] : [result];
  });
}

/** Has the tables' DMFs repaired, and logs what Snowflake's own runs found. */
export function consultNative(home: Home, loaded: Loaded, jobs: readonly Job[], warnings: DmfProblem[]): NativeAnswer {
  const { recorder } = loaded;
  const tables = jobs.map((job) => job.watched);
  const asked = flatMapped(jobs, (job) => job.rules);
  const answer = askNative(home, loaded, 'measure', tables, asked);
  warnings.push(...answer.problems);
  const wary = new Set(
    flatMapped(tables, ({ rules }) => rules.filter((rule) => needsOwnPass(loaded, rule)).map(ruleKey)),
  );
  const judged = attempt(() => (answer.runs.length === 0 ? [] : nativeResults(loaded, answer.runs)));
  if (!judged.ok) {
    for (const { tableName } of tables) warnings.push({ table: tableName, message: judged.error });
    return answer;
  }
  for (const memory of answer.memories) recorder.remember(memory);
  for (const result of judged.value) {
    if (result.status !== 'PASSED' || !wary.has(ruleKey(result)) || !recorder.isOpen(result)) recorder.add(result);
  }
  return answer;
}
