// A rule can pass again while its data is no better. Its incident must not then be told as a recovery.
import { CLOCK } from '../../shared/sql/clock.js';
import { valueSqlOf } from '../../shared/sql/measuring.js';
import { replaceTokens, replaceUnquoted } from '../../shared/sql/scan.js';
import { DAYS_TO_LEARN_A_LEVEL } from './baseline.js';
import { measureBySql } from './measure/by-sql.js';
import type { LiveRule } from '../rules/rule.js';
import type { ResultState } from '../state/kinds.js';
import type { Result } from '../state/results.js';
import { judge } from '../verdict.js';
import type { Loaded } from '../run/load.js';

export const LASTED = `was accepted at its new level, which has lasted ${DAYS_TO_LEARN_A_LEVEL} days or more`;

/** Format 1 did not store them, and wrote them in one way. */
function windowsOf({ row }: LiveRule): readonly string[] {
  if (row.format > 1) return row.spec?.windows ?? [];
  return [row.valueSql, row.filterSql].join().match(/DATEADD\(\s*SECOND,\s*-\d+,/g) ?? [];
}

/** A table's file lays the SQL out afresh. */
function withoutBlanks(sql: string): string {
  return sql.replace(/\s/g, '');
}

/** The clock's value at the time `at`, in the clock's own type. */
function stopped(clock: string, at: number): string {
  const instant = `TO_TIMESTAMP_${/^SYSD/i.test(clock) ? 'NTZ' : 'LTZ'}(${at}, 6)`;
  return /_DATE/i.test(clock) ? `TO_DATE(${instant})` : instant;
}

/**
 * A copy of the rule that sees the rows which it saw at the time `at`. Every clock in its filter is set back. Elsewhere
 * only one that starts a window is, or else all newer rows would be in the future.
 */
function reachingBack(rule: LiveRule, at: number): LiveRule | undefined {
  const { row } = rule;
  const starts = windowsOf(rule).map(withoutBlanks);
  const rewrite = (sql: string): string =>
    replaceTokens(sql, CLOCK, ({ kind, text, at: place }) => {
      if (kind !== 'code') return text;
      const before = withoutBlanks(sql.slice(0, place));
      const looksBack = /^\s*-/.test(sql.slice(place + text.length)) || starts.some((each) => before.endsWith(each));
      return looksBack ? stopped(text, at) : text;
    });
  const filterWith = (change: (clock: string) => string): string | undefined =>
    row.filterSql && replaceUnquoted(row.filterSql, CLOCK, change);
  let filterSql = filterWith((clock) => stopped(clock, at));
  const sql = [valueSqlOf('', row), row.baseSql].join();
  if (rule.method.by !== 'sql' || (filterSql === row.filterSql && rewrite(sql) === sql)) return undefined;
  // New rows can mend a metric, such as freshness, so it keeps them. The brackets hide their clock from `rewrite`.
  if (filterSql !== row.filterSql && (row.failsWhen ?? row.keySql) === undefined)
    filterSql = `(${filterSql}) OR (${filterWith((clock) => `(${clock})`)})`;
  return { ...rule, row: { ...row, filterSql }, method: { by: 'sql', rewrite } };
}

/** It still fails, and in the same direction, with the rows that have left its window since the incident opened. */
function hasAgedOut(rule: LiveRule, openedAt: number, { metricCount: now = 0 }: Result, before?: number): boolean {
  const wide = reachingBack(rule, openedAt);
  const reading = wide === undefined ? undefined : measureBySql([wide], () => false).readings.get(wide);
  // Where there was no row, none has aged out.
  if (reading?.value === undefined || (reading.rows === 0 && rule.criteria.onEmpty === 'fail')) return false;
  if (judge(rule.criteria, reading).status !== 'FAILED') return false;
  return before === undefined || (reading.value - now) * (before - now) >= 0;
}

export function failedAs(last: ResultState | undefined): string | undefined {
  return last?.status === 'FAILED' ? last.fingerprint : last?.failedAs;
}

/** What to tell in place of "has recovered", if this result ends an incident and that would be untrue. */
export function closingOf(loaded: Loaded, rule: LiveRule, result: Result, isEmpty: boolean): string | undefined {
  const { recorder } = loaded;
  const openedAt = recorder.incidents.openOf(rule)?.openedAt;
  const last = recorder.lastResult(rule)?.state;
  if (result.status !== 'PASSED' || openedAt === undefined) return undefined;
  const failed = last?.status === 'FAILED';
  if ((failedAs(last) ?? result.fingerprint) !== result.fingerprint) return 'passes now that the rule has been edited';
  if (rule.method.by === 'columns') {
    // The first release kept no baseline for a drift rule, only the columns that it saw last.
    const isLost =
      rule.method.columns.of === 'drift' && loaded.recall('columns', rule.tableName, rule.ruleName) === undefined;
    return failed && isLost ? 'was accepted with its new columns' : undefined;
  }
  if (failed && isEmpty) return 'passes only because the table is empty';
  const agedOut = hasAgedOut(rule, openedAt, result, last?.metricCount);
  return agedOut ? 'passes only because the failing rows have aged out of its window' : undefined;
}

/** Snowflake's own runs know nothing of baselines, edits and aged rows, so only a run of ours may end such an incident. */
export function needsOwnPass({ recorder }: Loaded, rule: LiveRule): boolean {
  const last = recorder.lastResult(rule)?.state;
  const isEdited = last !== undefined && last.fingerprint !== rule.row.fingerprint;
  return rule.method.by === 'columns' || isEdited || windowsOf(rule).length > 0;
}
