import type { Amount } from '../../shared/contract/amount.js';
import type { Measurement } from './measurement.js';
import { clipped } from '../messages/phrases.js';
import type { LiveRule } from '../rules/rule.js';
import type { Result } from '../state/results.js';
import { judge } from '../verdict.js';
import { explainVerdict } from './explain.js';

/** Which run a result belongs to, and where its numbers came from. */
export type Stamp = Pick<Result, 'runId' | 'measurementTime' | 'source'>;

const MAX_MESSAGE_LENGTH = 2000;

/** The codes of an object that is missing or not granted, and of a missing privilege on one that can be seen. */
const NOT_GRANTED: readonly unknown[] = [2003, 3001];

export function resultOf(
  rule: LiveRule,
  stamp: Stamp,
  what: Partial<Result> & Pick<Result, 'status' | 'message'>,
): Result {
  const { tableName, ruleName, metricName, severity } = rule;
  const message = clipped(what.message, MAX_MESSAGE_LENGTH);
  return { tableName, ruleName, metricName, severity, fingerprint: rule.row.fingerprint, ...what, ...stamp, message };
}

/** JSON has no NaN or infinity. */
function ifFinite(value: number | undefined): number | undefined {
  return value !== undefined && Number.isFinite(value) ? value : undefined;
}

function withRemedy(error: string, code: number | undefined): string {
  const remedy =
    "A replaced table loses its grants. To keep them, set inherit: ['READER_ROLE'] or futureGrants: true in the config, and run setup.sql.";
  return NOT_GRANTED.includes(code) ? `${error} ${remedy}` : error;
}

export function readingResult(rule: LiveRule, stamp: Stamp, reading: Measurement, history: readonly Amount[]): Result {
  if (reading.error !== undefined)
    return resultOf(rule, stamp, { status: 'ERROR', message: withRemedy(reading.error, reading.code) });
  const verdict = judge(rule.criteria, reading, history);
  return resultOf(rule, stamp, {
    status: verdict.status,
    severity: verdict.reason === 'warn' ? 'warning' : rule.severity,
    message: explainVerdict(verdict, reading, rule.row.spec?.unit, history.length),
    metricCount: ifFinite(reading.value),
    rowsChecked: reading.rows,
    rowsRead: reading.rowsRead ?? reading.rows,
    lowerBound: ifFinite(verdict.lowerBound),
    upperBound: ifFinite(verdict.upperBound),
  });
}
