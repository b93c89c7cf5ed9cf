// The caller's side of `keepRows`. DQ_UPKEEP stores the sample.
import type { Home, TableSpec } from '../../shared/contract/stored.js';
import { attempt } from '../db/execute.js';
import { callEngine } from '../engine.js';
import type { LiveRule } from '../rules/rule.js';
import type { DmfProblem } from '../run/ask-native.js';
import type { Loaded } from '../run/load.js';
import type { RowsToKeep } from '../state/kept-rows.js';

/** @part keepRows */
function askToKeep(
  home: Home,
  { recorder, staging }: Loaded,
  rule: LiveRule,
  wanted: NonNullable<TableSpec['keepRows']>,
): void {
  const incidentId = recorder.incidents.openOf(rule)?.incidentId;
  if (incidentId === undefined || staging !== undefined) return;
  const input: RowsToKeep = { ...wanted, incidentId, row: rule.row };
  callEngine(home, 'DQ_UPKEEP', 'keepRows', input);
}

/** Gives what went wrong, which must not cost the rule its result. */
export function keepRows(home: Home, loaded: Loaded, rule: LiveRule, wanted: TableSpec['keepRows']): DmfProblem[] {
  if (wanted === undefined) return [];
  const kept = attempt(() => askToKeep(home, loaded, rule, wanted));
  return kept.ok ? [] : [{ table: rule.tableName, message: `No rows were kept: ${kept.error}` }];
}
