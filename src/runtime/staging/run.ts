// A run on staged tables. It judges by the real tables' history, and stores nothing.
import { HAS_ROWS_RULE, type Home } from '../../shared/contract/stored.js';
import { quoteQualified } from '../../shared/sql/names.js';
import { exchangeTables } from '../../shared/sql/rule-text.js';
import { Checker } from '../check/checker.js';
import { mayBeEmpty } from '../check/has-rows.js';
import { batchesOf, type Job } from '../check/jobs.js';
import { IS_EMPTY, summaryOf, withoutValues, type RunProblem, type RunSummary } from '../check/summary.js';
import { attempt, scalar } from '../db/execute.js';
import { flatMapped, groupedBy, ruleKey } from '../lists.js';
import type { GivenOptions } from '../options.js';
import type { Loaded } from '../run/load.js';
import { Recorder } from '../run/record.js';
import { canBeAccepted } from '../state/acceptance.js';
import { callEngine } from '../engine.js';
import type { LiveRule } from '../rules/rule.js';
import type { StagingPlan, StagingQuestion } from './plan.js';

/** @part staging */
function stagedRule(rule: LiveRule, exchange: ReadonlyMap<string, string>, error?: string): LiveRule {
  const staged = { ...rule, standIn: exchange.get(rule.tableName) };
  if (error !== undefined) return { ...staged, method: { by: 'nothing', error } };
  const rewrite = (sql: string): string => exchangeTables(sql, exchange);
  return rule.method.by === 'sql' ? { ...staged, method: { by: 'sql', rewrite } } : staged;
}

/** Rules pass on no rows, and those of a missing table may all be warnings. @part staging */
function absenceOf({ watched }: Job, staged: string): RunProblem[] {
  const rows = attempt(() => scalar(`SELECT COUNT(*) FROM (SELECT 1 FROM ${quoteQualified(staged)} LIMIT 1)`));
  if (rows.ok && (rows.value !== 0 || mayBeEmpty(watched))) return [];
  const message = `${staged} ${rows.ok ? IS_EMPTY : 'is missing, or cannot be read'}.`;
  const status = rows.ok ? 'FAILED' : 'ERROR';
  return [{ table: watched.tableName, rule: HAS_ROWS_RULE, status, severity: 'critical', message }];
}

/** @part staging */
export function runStaged(
  home: Home,
  loaded: Loaded,
  asked: readonly Job[],
  options: GivenOptions,
  isRunner: boolean,
  named?: readonly Job[],
): RunSummary {
  const all = flatMapped(asked, ({ rules }) => rules);
  const question: StagingQuestion = {
    against: options.raw('against'),
    schemas: options.raw('schemas'),
    tables: options.tables(home),
    rules: all.map(({ row }) => row),
    allowed: isRunner ? (loaded.stagingSchemas ?? []) : undefined,
  };
  const { staging, pairs, rules: planned } = callEngine(home, 'DQ_UPKEEP', 'planStaging', question) as StagingPlan;
  const exchange = new Map(pairs);
  const staged = planned.map(({ at, error }) => stagedRule(all[at] as LiveRule, exchange, error));
  const byTable = groupedBy(staged, ({ tableName }) => tableName);
  const jobs = asked
    .map((job) => ({ ...job, rules: byTable.get(job.watched.tableName) ?? [] }))
    .filter(({ rules }) => rules.length > 0);
  // This recorder knows no result or incident of the real tables, and is never flushed.
  const recorder = new Recorder(home, { incidents: [], results: [] });
  const checker = new Checker(home, { ...loaded, recorder, staging }, new Map());
  for (const batch of batchesOf(loaded, jobs)) checker.check(batch);

  const results = checker.results.filter(({ ruleName }) => ruleName !== HAS_ROWS_RULE);
  const whole = summaryOf(loaded.moment.id, results, checker.warnings, 'the query history');
  // A gate sends its findings to stewards.
  const summary = isRunner || options.flag('gate') ? withoutValues(whole, loaded.ruleRows) : whole;
  const changes = results.filter(canBeAccepted).map(ruleKey);
  const problems = summary.problems.map((each) => {
    const isChange = changes.includes(ruleKey({ tableName: each.table, ruleName: each.rule }));
    return isChange ? { ...each, message: `${each.message} If that is right, call ACCEPT_CHANGE.` } : each;
  });
  const absent = flatMapped(named ?? jobs, (job) =>
    absenceOf(job, exchange.get(job.watched.tableName) ?? job.watched.tableName),
  );
  return { ...summary, failed: summary.failed + absent.length, problems: absent.concat(problems) };
}
