// What DQ_NATIVE answers for the rules that only a DMF can measure.
import { ruleKey } from '../../lists.js';
import type { LiveRule } from '../../rules/rule.js';
import type { DmfMeasurement } from '../../run/ask-native.js';
import type { Measurement } from '../../run/measurement.js';
import type { TableMeasurement } from './by-sql.js';

export function asParsed(rule: LiveRule, byDmf: ReadonlyMap<string, DmfMeasurement>): LiveRule {
  const parsed = byDmf.get(ruleKey(rule));
  return parsed === undefined ? rule : { ...rule, criteria: parsed.criteria, method: parsed.method };
}

export function fromDmf(measured: DmfMeasurement | undefined, table: TableMeasurement): Measurement | undefined {
  if (measured?.method.by !== 'dmf') return undefined;
  const { error, code } = table.error === undefined ? measured : table;
  if (error !== undefined) return { error, code };
  const rows = measured.method.native.filter === undefined ? table.rows : undefined;
  return { value: measured.value === undefined ? undefined : Number(measured.value), exact: measured.exact, rows };
}
